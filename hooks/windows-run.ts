import { launch } from "../src/system/install/windows-launcher.ts";

// `windows-run ENTRY [ARGUMENT...]`: the one entry that the settings and the mod start on Windows.
launch();

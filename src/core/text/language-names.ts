// Written out, as Intl.DisplayNames is too slow to load in a hook.
const NAMES = `en:English fr:French es:Spanish pt:Portuguese de:German it:Italian nl:Dutch sv:Swedish pl:Polish cs:Czech
ro:Romanian hu:Hungarian hr:Croatian tr:Turkish id:Indonesian vi:Vietnamese tl:Tagalog sw:Swahili ru:Russian uk:Ukrainian
be:Belarusian bg:Bulgarian sr:Serbian kk:Kazakh el:Greek ar:Arabic fa:Persian ur:Urdu hi:Hindi mr:Marathi ne:Nepali bn:Bengali
pa:Punjabi gu:Gujarati ta:Tamil te:Telugu kn:Kannada ml:Malayalam si:Sinhala th:Thai my:Burmese am:Amharic zh:Chinese
ja:Japanese ko:Korean`;

/** In English, for an ISO 639-1 code. */
export const languageName = (code: string): string => new RegExp(`\\b${code}:(\\w+)`).exec(NAMES)?.[1] ?? code;

/** The languages that we can tell: each ISO 639-1 code, with franc's code. */
export const LANGUAGES = new Map(
  `en:eng fr:fra es:spa pt:por de:deu it:ita nl:nld sv:swe pl:pol cs:ces ro:ron hu:hun hr:hrv tr:tur id:ind vi:vie tl:tgl sw:swh
   ru:rus uk:ukr be:bel bg:bul sr:srp kk:kaz el:ell ar:arb fa:pes ur:urd hi:hin mr:mar ne:npi bn:ben pa:pan gu:guj ta:tam te:tel
   kn:kan ml:mal si:sin th:tha my:mya am:amh zh:cmn ja:jpn ko:kor`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/g;
const THAI_OR_BURMESE = /[\u0e00-\u0e7f\u1000-\u109f]{1,500}/g;
const WORD = /[0-9A-Za-z\u00c0-\u1360\u1369-\u1fff\uac00-\ud7af][^\s\u1361\u2014\u3000-\u9fff\uff00-\uffef]*/g;

let segmenter: Intl.Segmenter | undefined;

/** Only a dictionary can part these, and it is slow to load. */
function spacedOut(run: string): string {
  segmenter ??= new Intl.Segmenter("th", { granularity: "word" });
  const words = [...segmenter.segment(run)].flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
  return ` ${words.join(" ")} `;
}

/** Chinese and Japanese have no spaces, and about two characters to a word. */
export const countWords = (text: string): number =>
  (text.replace(THAI_OR_BURMESE, spacedOut).match(WORD)?.length ?? 0) +
  Math.ceil((text.match(UNSPACED)?.length ?? 0) / 2);

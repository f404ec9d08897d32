const STOP_WORDS = new Set(
  "a an the of to in on for and or is are be it its this that with as at by from can do does please i you we s".split(
    " ",
  ),
);
/** Chinese function characters. They are not indexed as unigrams. */
const PARTICLES = /[的了吗呢吧啊把请帮下一个这那些给和与及是在有]/;

/** A minimal stemmer: "meetings", "meeting" and "meet" share a stem. It need only be consistent for index and query. */
const stemWord = (word: string): string =>
  word.length < 4 ? word : word.replace(/ies$/, "y").replace(/([^s])s$/, "$1").replace(/(?<=...)(ing|ed|e)$/, "");

/**
 * Tokenizes `text` for indexing and searching. Chinese is split into unigrams and bigrams, which needs no dictionary:
 * loading one would use a Worker's entire CPU limit.
 */
export function extractTerms(text: string): string[] {
  const segments = text.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().match(/[a-z\d]+|[\u4e00-\u9fff]+/g) ?? [];
  return segments.flatMap((segment) => {
    if (/^[a-z\d]/.test(segment)) return STOP_WORDS.has(segment) ? [] : [stemWord(segment)];
    const characters = [...segment];
    return [
      ...characters.filter((character) => !PARTICLES.test(character)),
      ...characters.slice(1).map((character, index) => segment[index] + character),
    ];
  });
}

/** Whether `term` is a pair of adjacent Chinese characters, which may span two words. */
export const isBigram = (term: string): boolean => /^[\u4e00-\u9fff]{2}$/.test(term);

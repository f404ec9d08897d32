/**
 * Rewrites equivalent spellings of a time to the one that the parsers match.
 * @module
 */

const CHINESE_NUMERALS = "零一二三四五六七八九";
const ENGLISH_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const ENGLISH_ORDINALS = ["first", "second", "third", "fourth"];
const SIMPLIFIED_CHARACTERS: Record<string, string> = {
  ...{ 两: "二", 兩: "二", 〇: "零", 廿: "二十", 週: "周", 點: "点", 號: "号", 後: "后", 個: "个", 時: "时" },
  ...{ 這: "这", 禮: "礼", 鐘: "钟", 現: "现", 來: "来", 過: "过", "−": "-" },
};
/** A Chinese number below 100, followed by a unit. It excludes the numeral of a weekday, as in 周五. */
const CHINESE_NUMBER_PATTERN =
  /(?<!周|星期|礼拜)(?:[二三四五六七八九]?十[一二三四五六七八九]?|零?[零一二三四五六七八九])(?=[点时分天周月日号个年季]|小时|星期|礼拜)|(?<=[点月])(?:[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九])$|(?<=月)[一二三四五六七八九]$/g;

const toDigit = (numeral = ""): number => Math.max(CHINESE_NUMERALS.indexOf(numeral.slice(-1)), 0);

function convertChineseNumber(text: string): string {
  const [tens, ones] = text.split("十");
  return ` ${ones === undefined ? toDigit(tens) : (toDigit(tens) || 1) * 10 + toDigit(ones)}`;
}

/** The rules are applied in order, after numbers are converted to digits. */
const NORMALIZATION_RULES: [RegExp, string][] = [
  [/\[[\w/+-]+\]$|[。.]$/, ""],
  [/(?<=\p{sc=Han}) (?=[\d\p{sc=Han}])|(?<=\d) (?=[年月日号点时分])/gu, ""],
  [/(?<=[年月周度前后])的|(?<=月)份/g, ""],
  [/(?:周|星期|礼拜)(?=周|星期|礼拜)/, ""],
  [/\bthe /g, ""],
  [/点半$/, "点30"],
  [/点一刻$/, "点15"],
  [/点三刻$/, "点45"],
  [/点[整钟]$/, "点"],
  [/分(\d\d)秒$/, ":$1"],
  [/(?<!点)一刻钟/, "15分钟"],
  [/(?<!\d个?)半个月/, "15天"],
  [/(?<=[月年度])最后1天/, "底"],
  [/(?<=[月年度])第1天/, "初"],
  [/^(?:推迟|延后|延期|推后|顺延|延长|往后推)(?=[\d半])/, "+"],
  [/^(?:提前|提早|往前[提推])(?=[\d半])/, "-"],
  [/^([+-]\d+(?:天|周|个月))[到至]/, "$1"],
  [/(\d+)个半小时/, "$1.5小时"],
  [/半个?小时|half an hour/, "30分钟"],
  [/半年(?=[之以]?[前后内])|(?<=[近去来])半年/, "6个月"],
  [/^([今明昨])晚/, "$1天晚上"],
  [/^([今明昨])[早晨]/, "$1天早上"],
  [/早晨|清晨/, "早上"],
  [/夜里|夜间|晚间/, "晚上"],
  [/(?<=^|[天日号前后一二三四五六])([早晚])(?=\d)/, "$1上"],
  [/^tonight\b/, "today evening"],
  [/^last night\b/, "yesterday evening"],
  [/^this (?=morning|afternoon|evening)/, "today "],
  [/(\d\d?(?::\d\d)?) in (morning|afternoon|evening)$/, "$2 $1"],
  [/\bmorning\b/, "上午"],
  [/\bafternoon\b/, "下午"],
  [/\b(?:evening|night)\b/, "晚上"],
  [/(?<=[午上]) (?:at )?(\d\d?)(?::(\d\d))?( ?[ap]m)?$/, "$1点$2$3"],
  [/点:/, "点"],
  [/ ?o'clock/, "点"],
  [/\bnoon\b/, "12:00"],
  [/(?<=[\d ][ap])\.m\.?/, "m"],
  [/^(?:at|on) /, ""],
  [/^(\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d),? (?:on )?(?![ap]m$|utc|gmt)([a-z]{3}.*|in .+|\d+ [a-z]{3}.*)$/, "$2 $1"],
  [/\ban? (?=minute|hour|day|week|month|year)/, "1 "],
  [/^past (?=hour|day|week|month|year)/, "past 1 "],
  [/^([a-z]+) (this|next|last) week\b/, "$2 $1"],
  [/^(this|next|last) week,? (?=(?:mon|tue|wed|thu|fri|sat|sun))/, "$1 "],
  [/^eod$/, "today"],
  [/^eom$|^month[ -]end$/, "end of month"],
  [/^eoy$|^year[ -]end$/, "end of year"],
  [/^end of day$/, "today"],
  [/第?([1-4])季度/, "q$1"],
  [/上半年/, "h1"],
  [/下半年/, "h2"],
  [/(?:gmt|utc)([+-])(\d)(?!\d)/, "$010$2"],
  [/ ?(?:gmt|utc)(?=[+-])/, " "],
  [/gmt$/, "utc"],
];

export function normalizeTimeText(input: string): string {
  const text = input.normalize("NFKC").toLowerCase().replace(/\p{Cf}/gu, "").replace(/\s+/g, " ").trim()
    .replace(/./g, (character) => SIMPLIFIED_CHARACTERS[character] ?? character)
    .replace(/[零一二三四五六七八九]{4}(?=年)/, (year) => [...year].map(toDigit).join(""))
    .replace(CHINESE_NUMBER_PATTERN, convertChineseNumber)
    .replace(/[a-z]+/g, (word) => String(ENGLISH_NUMBERS.indexOf(word) + 1 || word))
    .replace(
      /(first|second|third|fourth) (q|h)(?:uarter|alf)(?: of (?:the )?year)?/,
      (_, ordinal, unit) => unit + (ENGLISH_ORDINALS.indexOf(ordinal) + 1),
    );
  return NORMALIZATION_RULES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), text.trim())
    .trim();
}

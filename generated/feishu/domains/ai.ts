// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "ai.detect_language": {"name":"ai.detect_language","title":"Detect language (ai)","description":"Tell which language a text is in, as an ISO 639-1 code.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]},"outputSchema":{"type":"object","properties":{"language":{"type":"string"}}},"params":{"text":{"kind":"text","required":true,"bind":[{"at":["body","text"]}]}},"calls":["translation.v1.text.detect"],"lookups":[],"returns":[{"key":"language"}],"uses":[]},
    "ai.translate_text": {"name":"ai.translate_text","title":"Translate text (ai)","description":"Translate up to 10,000 characters with Feishu's machine translation.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"text":{"type":"string"},"to":{"type":"string","enum":["zh","zh-Hant","en","ja","ru","de","fr","it","pl","th","hi","id","es","pt","ko","vi"]},"from":{"type":"string","description":"One of the same codes. Detected by default."},"glossary":{"type":"array","description":"Terms with a fixed translation.","items":{"type":"object","properties":{"from":{"type":"string"},"to":{"type":"string"}},"required":["from","to"]}},"page_token":{"type":"string"}},"required":["text","to"]},"outputSchema":{"type":"object","properties":{"from":{"type":"string"},"text":{"type":"string"},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"text":{"kind":"text","required":true,"max":10000},"to":{"kind":"choice","required":true,"values":{"zh":"zh","zh-Hant":"zh-Hant","en":"en","ja":"ja","ru":"ru","de":"de","fr":"fr","it":"it","pl":"pl","th":"th","hi":"hi","id":"id","es":"es","pt":"pt","ko":"ko","vi":"vi"}},"from":{"kind":"id"},"glossary":{"kind":"list","max":128,"item":{"kind":"object","required":true,"fields":{"from":{"kind":"id","required":true},"to":{"kind":"id","required":true}}}},"page_token":{"kind":"id"}},"calls":["translation.v1.text.translate","translation.v1.text.detect"],"lookups":[],"returns":[{"key":"from","always":true},{"key":"text","always":true}],"long":"text","uses":["Handler:ai.translate_text"]},
  },
  "endpoints": {
    "translation.v1.text.detect": {"id":"translation.v1.text.detect","http":"POST","route":"/open-apis/translation/v1/text/detect","identities":["tenant"],"scopes":["translation:text"],"rates":[{"name":"20/s","windows":[{"count":20,"seconds":1}]}]},
    "translation.v1.text.translate": {"id":"translation.v1.text.translate","http":"POST","route":"/open-apis/translation/v1/text/translate","identities":["tenant"],"scopes":["translation:text"],"rates":[{"name":"20/s","windows":[{"count":20,"seconds":1}]}]},
  },
  "code": {
    "Handler:ai.translate_text": () => import("../../../handlers/feishu/ai/translate.ts").then((m) => m.translateText),
  },
};

export default domain;

"""What chat assistants write around and into their code. Each pattern is for one line in lower case."""
# ruff: noqa: RUF001

import re


def _either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns).replace("'", "['’]"))


FENCE = re.compile(r"\s*```[\w+#.-]*\s*")
COPY_BUTTON = re.compile(
    r"(?:[a-z+#]{1,12} ?)?(?:copy code|use code with caution\.?|复制代码|копировать код|코드 복사)"
)

CITATION = _either(
    r"oaicite:\d+|\[oai_citation:\d+|【\d+(?::\d+)?†[^】]{0,80}】",
    r"\[cite_start\]|\[cite: ?\d+(?:, ?\d+)*\]|cite.?turn\d+(?:search|file|view|news)\d+",
    r"(?:chatgpt\.com|chat\.openai\.com|claude\.ai|gemini\.google\.com|g\.co/gemini|chat\.deepseek\.com)"
    r"/(?:share|c|chat|a/chat/s)/[\w-]{8}",
    r"utm_source=chatgpt\.com",
)

_ASSENT = (
    "sure|sure thing|certainly|of course|absolutely|great question|¡?claro|¡?por supuesto|com certeza|bien sûr"
    "|natürlich|gerne|klar|certo|certamente|конечно|звичайно|oczywiście|jasne|elbette|tabii(?: ki)?|tentu(?: saja)?"
    "|chắc chắn rồi|natuurlijk|zeker|[当當]然(?:可以)?|好的|もちろんです|承知しました|물론입니다|물론이죠"
    "|بالطبع|بالتأكيد|ज़रूर"
)
_PRESENTING = (
    "here(?:'s| is| are)|below is|i can help|i'll help|i'd be happy|aquí (?:tienes|está|te)|a continuación|aqui está"
    "|segue|voici|hier (?:is|sind)|ecco|вот|ниже|ось|oto|poniżej|i̇?şte|aşağıda|berikut|dưới đây|以下|下面|[这這]是"
    "|こちら|다음은|아래는|إليك|यहाँ|यहां"
)
_REVISED = "updated|corrected|revised|modified|fixed|complete|full|refactored|improved|final"
CHAT_PHRASE = _either(
    rf"(?:{_ASSENT})[!,.:，。！、، —–-]+(?:{_PRESENTING})",
    rf"(?:here(?:'s| is)|below is) (?:the|an?) (?:{_REVISED})(?:,? \w+){{0,3}} (?:version|code) "
    r"(?:of your|for your|you (?:asked|requested)|based on your)",
    rf"here(?:'s| is) your (?:{_REVISED}) (?:\w+ )?(?:code|program|function|script|class)",
    r"as an ai(?: language)? (?:model|assistant), i",
    r"(?:i apologi[sz]e|apologies) for (?:the|any) (?:confusion|oversight)[.,!].{0,80}\bhere(?:'s| is)",
    r"you're absolutely right[!.,]",
    r"let me know if you(?:'d| would)? (?:like|need|want) (?:any )?(?:further|more|other) "
    r"(?:help|assistance|modifications|adjustments|explanation|clarification)",
    r"would you like me to (?:explain|add|show|also|modify|write|provide)\b",
    r"(?:chatgpt|claude|gemini|copilot) (?:said:$|can make mistakes)",
)
# People write these in comments too, so they count only as bare prose among the code.
BARE_PHRASE = _either(
    r"(?:here(?:'s| is)|below is) (?:the|an?|your|how|one) [^;=\n]{5,200}:$",
    r"(?:aquí tienes|aqui está|voici|hier ist|ecco|вот) \w+ \w+ [^;=\n]{5,200}:$",
    r"(?:以下是|下面是|以下は|다음은)[^;=\n]{3,200}[:：]$",
    r"let me know if you|i hope this helps|hope this helps!|feel free to (?:ask|adjust|modify)",
)

_PARTS = "(?:code|methods?|functions?|class|logic|implementation|imports|file|component|fields|routes)"
_SAME = "(?:remains?|stays?) (?:exactly )?(?:the same|unchanged)"
# "Your code here" and "rest of the code" are missing on purpose: teachers and students write them.
PLACEHOLDER = _either(
    rf"(?:the )?rest of your (?:\w+ ){{0,2}}{_PARTS}(?: (?:goes )?here| {_SAME}| unchanged|$)",
    rf"(?:the )?rest of (?:the )?(?:\w+ ){{0,2}}{_PARTS} {_SAME}$",
    rf"your (?:existing|previous) (?:\w+ )?{_PARTS}(?: (?:goes )?here| {_SAME}|$)",
    rf"(?:previous|existing|(?:all )?other) (?:\w+ )?{_PARTS} {_SAME}$",
    r"keep (?:your existing code\b|existing code(?:$| \())",
    r"(?:el )?resto de tu código|(?:o )?rest(?:o|ante) do seu código|(?:le )?reste de (?:votre|ton) code",
    r"(?:el |o )?rest(?:o|ante) d(?:el|o) código (?:permanece|sigue) (?:igual|o mesmo|sin cambios|inalterado)",
    r"(?:der )?rest deines codes|остальной (?:ваш код|код (?:оста[её]тся )?без изменений)",
    r"其[余他餘]代[码碼]保持不[变變]|(?:나머지|기존) 코드는? (?:동일|그대로 유지)",
)
ELISION = re.compile(
    rf"(?:\.\.\.|…) ?\(?(?:existing code|rest of (?:the |your )?(?:\w+ )?{_PARTS})\b[ \w]{{0,30}}[ ).…]*$"
)

# Claude, Gemini and the like are also people and teams, so they count only with a maker or a version.
_MODEL = (
    r"(?:(?:github|google|microsoft|openai|anthropic)(?:'s)? )?(?:chat[ -]?gpt|gpt(?:-? ?[345]\w*|\b)|copilot|deepseek"
    r"|claude[ -](?:code|ai|opus|sonnet|haiku|\d|\(anthropic)|gemini[ -](?:ai|cli|pro|flash|\d)|cursor (?:ai|agent)"
    r"|qwen|codeium|tabnine|codewhisperer|blackbox ai|文心一言|通义千问|챗 ?gpt|챗지피티)"
    r"|google(?:'s)? (?:gemini|bard)|anthropic(?:'s)? claude|openai(?:'s)? codex"
)
_ANY_MODEL = (
    r"(?:an? )?(?:generative )?(?:ai|llm|(?:large )?language model|artificial intelligence)"
    r"(?: (?:assistant|tool|model))?(?=\s*(?:$|[.,;(:]))"
)
_TOOL = rf"(?:{_MODEL}|{_ANY_MODEL})"
_BARE_NAME = r"(?:claude|gemini|codex|cursor|grok|bard|openai|anthropic)(?=\s*(?:$|[.,;(:]|on \d))"
_CODE = "(?:code|file|program|script|function|method|class|module|solution|implementation|snippet|tests?|component)"
_SUBJECT = (
    r"(?:(?:note|disclaimer|source|citation): )?(?:(?:parts?|portions?|some|most|all) of )?"
    rf"(?:(?:(?:this|these|the(?: following)?) )?(?:\w+ )?{_CODE} (?:below |above )?|this (?:part |section )?)"
    r"(?:(?:was|is|were|are|has been) )?"
)
_HOW = "(?:auto-?|automatically |partly |partially |entirely |fully |mostly |originally |initially )?"
_MADE = "(?:generated|written|created|produced|made|authored|coded|developed|implemented|refactored|assisted)"
_BY = "(?:in part )?(?:by|with|using|via) (?:(?:the )?(?:help|assistance|aid) (?:of|from) )?"
NOTICE = _either(
    rf"(?:{_SUBJECT})?{_HOW}(?:{_MADE} {_BY}{_TOOL}|generated {_BY}{_BARE_NAME})",
    rf"(?:{_SUBJECT})?{_HOW}{_MADE} (?:using {_BARE_NAME}|{_BY}gemini\W*$)",
    rf"(?:author|co-authored-by|assisted-by|generated-by)\s*:?\s+(?:{_MODEL})[\w .()-]{{0,12}}(?:<.*>)?$",
    rf"(?:{_SUBJECT})?(?:ai|llm|{_MODEL})[- ](?:generated|written|assisted)(?: {_CODE})?\s*(?:$|[.:(])",
    rf"(?:i|we) (?:used|asked) (?:{_MODEL}|ai) (?:to (?:help|write|generate|fix|debug|implement)|for (?:this|help))\b",
    rf"(?:{_SUBJECT})?(?:copied|taken|adapted) from (?:{_MODEL})\W*$",
    rf"(?:{_MODEL}) (?:wrote|generated|helped me (?:write|with)) (?:this|the following)(?: {_CODE})?\W*$",
    r"(?:(?:este |ce |questo |этот )?(?:código|code|codice|код|archivo|arquivo|fichier) )?"
    r"(?:fue |foi |a été |è stato |был )?(?:generad[oa]|gerad[oa]|généré|generato|cread[oa]|criad[oa]|escrit[oa]|écrit"
    r"|hecho|feito|generiert|erstellt|сгенерирован\w*|написан\w*|создан\w*) "
    r"(?:(?:por|con|com|pel[oa]|par|avec|da|von|mit|durch|с помощью|при помощи) )?"
    rf"(?:(?:la |a |l')?(?:ayuda de|ajuda d[eoa]|aide de) )?(?:{_MODEL}|(?:ia|ki|ии)\.?$)",
    rf"(?:dieser code wurde )?(?:von|mit) (?:{_MODEL}|ki) (?:generiert|erstellt|geschrieben)",
    rf"(?:(?:本|此|该|以下)段?(?:代码|文件|程序))?(?:由|使用) ?(?:{_MODEL}|ai) ?"
    r"(?:辅助|自动)?(?:生成|编写)(?:的代码)?。?$",
    rf"(?:このコードは)?(?:{_MODEL}|ai) ?(?:によって|により|で|が)"
    r"(?:生成|作成)(?:され(?:まし)?た|しました)?(?:コード)?。?$",
    rf"(?:이 코드는 )?(?:{_MODEL}|ai) ?(?:가|로|에 의해) (?:생성|작성)(?:한 코드|된 코드|됨|되었습니다|했습니다)",
)
# Every notice holds one of these, which is far quicker to rule out.
NAMES_A_MODEL = _either(
    r"gpt|copilot|deepseek|claude|gemini|cursor|qwen|code(?:ium|whisperer|x)|tabnine|bard|grok|anthropic|llm",
    r"language model|intelligence|ai(?![a-z])|ia\b|ki\b|ии|文心|通义|챗",
)
THIS_CODE = re.compile(rf"(?:\w+:? ){{0,3}}(?:this|the following) (?:\w+ )?{_CODE}\b")
ABOUT_MODELS = re.compile(
    r"(?i:openai|anthropic|ollama|langchain|gpt|chat_?bot|assistant|markdown|oaicite)"
    r"|(?<![A-Za-z])(?:ai|llm)(?![a-z])|(?<![A-Z])(?:AI|LLM)(?![A-Z]{2})"
)
DO_NOT_EDIT = re.compile("do not (?:edit|modify)")
# A denial, a question on a form, or a course's rule.
DENIAL = _either(
    r"\b(?:no|not|never|none|nor|neither|without|nothing|false|sin|sem|não|sans|pas|non|nicht|kein\w*|nein|ohne)\b",
    r"\b(?:не|нет|без)\b|n't\b|\bn/a\b|\b0 ?%|[?？]|[不没未无無]|ない|ません|않|아니|아닙|없",
    r"\b(?:prohibited|forbidden|banned|allowed|must|should|will be|violat\w+|plagiarism|misconduct)\b",
)

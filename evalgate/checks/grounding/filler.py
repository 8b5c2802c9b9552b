"""Removes the parts of a sentence that state nothing for a source to support.

They are courtesies, a bare yes or no, questions, short lead-ins to a list, and remarks that the sources are silent.
Only the clause itself is removed, so that it cannot shelter a statement after it.

>>> remove_filler("I don't have information on fees, but delivery is free.").strip(" ,")
'but delivery is free.'
"""

import re

from evalgate.checks.phrases.normalising import to_visible_text
from evalgate.checks.phrases.word_lists import any_pattern

# The rest of a clause, up to punctuation or a word that may begin a statement.
_REST = r"(?:(?!\b(?:but|however|although|though|because|since|so|as|that|and (?:it|we|you|they|the))\b)[^,;:—.!?])*"
_REST_IN_CHINESE = r"(?:(?!但|不过|因为)[^,;:。!?])*"
_NOT = r"(?: not|n'?t)"
_SOURCE_NOUN = any_pattern("documents? texts? passages? sources? context information")
_THE_SOURCES = rf"(?:the|these|this|my) (?:\w+ )?{_SOURCE_NOUN}(?: provided)?"
_SOURCES_ARE_SILENT = (
    rf"(?:I do{_NOT} (?:know|have (?:\w+ ){{0,2}}(?:information|details|data|answer))"
    r"|I have no (?:\w+ )?(?:information|details)"
    rf"|I (?:can ?not|can't|could{_NOT}|am unable to) (?:find|answer|tell)"
    rf"|{_THE_SOURCES} do(?:es)?{_NOT} (?:\w+ly )?(?:say|mention|specify|state|provide|include|contain|address|cover)"
    r"|there is no (?:\w+ )?(?:information|mention))\b"
)
_COURTESY = (
    r"(?:(?:I(?:'m| am) )?sorry (?:to hear(?: that)?|for|about)|I apologi[sz]e for|thank(?:s| you) for"
    r"|(?:I )?hope (?:this|that) helps|(?:please )?let (?:me|us) know|(?:please )?feel free to (?:ask|reach|contact)"
    r"|(?:I(?:'m| am|'d be| would be) )?(?:happy|glad) to (?:help|assist)"
    r"|if you (?:have|need) (?:any |some )?(?:\w+ )?(?:questions|help|assistance))\b"
)
_INTERJECTION = any_pattern(r"""
    yes no sure certainly of\scourse hello hi unfortunately good\snews (?:great|good)\squestion you're\swelcome
    (?:I(?:'m|\sam)\s)?sorry I\sapologi[sz]e thank(?:s|\syou)
    that(?:'s|\sis)\s(?:not\s)?(?:right|correct|accurate|true)
    是的 不是 对 好的 当然 可以 不可以 不能 不行 您好 你好 很?抱歉 对不起 谢谢 好消息
""")
_CHINESE_FILLER = any_pattern("""
    (?:资料|文档|原文|材料)[中里]?(?:并?没有|并?未)(?:提[到及供]|说明|相关)
    我(?:不知道|不清楚|没有相关|没有找到|无法回答)
    [感谢]谢[您你] 希望(?:这|以上|能|对) 如果?您?还?有(?:任何|其他)?(?:问题|疑问) (?:欢迎|请)随时
""")
_FILLER = re.compile(
    r"(?:^|(?<=[,;:!—]))\W*(?:but |however |although )?"
    rf"(?:(?:{_SOURCES_ARE_SILENT}|{_COURTESY}){_REST}|{_CHINESE_FILLER}{_REST_IN_CHINESE}"
    rf"|{_INTERJECTION}(?= ?(?:[,;:.!。—]|$)))",
    re.IGNORECASE,
)
# The last clause of a sentence, if it asks something.
_QUESTION = re.compile(r"(?:^|(?<=[,;:—]))[^,;:—]*\?\W*$")
# A few words that end in a colon: "The steps are as follows:".
_LEAD_IN = re.compile(r"(?:[\w'-]{1,20},? ){0,7}[\w'-]{1,20} ?:\W*")


def remove_filler(sentence: str) -> str:
    """Return a sentence as a reader sees it, without the clauses that state nothing."""
    text = to_visible_text(sentence).strip()
    if _LEAD_IN.fullmatch(text):
        return ""
    return _FILLER.sub(" ", _QUESTION.sub("", text))

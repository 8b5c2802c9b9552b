"""Units and currencies by their spellings, and the nouns that are counted where there is no unit."""

import re
from fractions import Fraction

from evalgate.checks.quantities.numerals import any_of
from evalgate.checks.quantities.quantity import Unit

# For each dimension: a size in its base unit, then the spellings. The first is the name, and `_` is a space.
_TABLE = {
    "share": "1/100 percent % per_cent pct wt%; 1/1000 permille ‰; 1/10 成",
    "points": "1 percentage_point pp ppt 个百分点 百分点; 1/100 basis_point bp 个基点 基点",
    "discount": "1 折",
    "times": "1 times x × fold 倍",
    "time": """1/1000000000 nanosecond ns 纳秒; 1/1000000 microsecond μs 微秒; 1/1000 millisecond ms msec 毫秒;
        1 second sec s 秒 秒钟; 60 minute min 分钟; 3600 hour hr h 小时 个小时 钟头 个钟头; 86400 day d 天 日;
        86400 calendar_day 个自然日 自然日 个日历日; 604800 week wk 周 星期 个星期; 1209600 fortnight;
        2629800 month mo 个月; 7889400 个季度; 31557600 year yr 年 岁 周岁 周年; 315576000 decade;
        3155760000 century centuries 个世纪""",
    "working time": """1 business_day working_day work_day workday weekday 个工作日 工作日;
        1/8 business_hour working_hour""",
    "length": """1/1000000000 nanometre nanometer nm 纳米; 1/1000000 micrometre micrometer micron μm 微米;
        1/1000 millimetre millimeter mm 毫米; 1/100 centimetre centimeter cm 厘米 公分; 1 metre meter m 米;
        1000 kilometre kilometer km 公里 千米; 0.0254 inch inches 英寸; 0.3048 foot feet ft 英尺; 0.9144 yard yd;
        1609.344 mile mi 英里; 1852 nautical_mile 海里""",
    "area": """1 square_metre square_meter sq_m m² m2 平方米 平米; 10000 hectare ha 公顷; 2000/3 亩;
        4046.8564224 acre 英亩;
        1000000 square_kilometre square_kilometer sq_km km² km2 平方公里 平方千米;
        0.09290304 square_foot square_feet sq_ft 平方英尺; 2589988.110336 square_mile sq_mi 平方英里""",
    "volume": """1/1000 millilitre milliliter ml 毫升; 1 litre liter l 升 公升; 3.785411784 gallon gal 加仑;
        1000 cubic_metre cubic_meter m³ m3 立方米""",
    "mass": """1/1000000 microgram mcg μg 微克; 1/1000 milligram mg 毫克; 1 gram g 克; 500 斤;
        1000 kilogram kilo kg 公斤 千克;
        1000000 tonne ton metric_ton 吨; 28.349523125 ounce oz 盎司; 453.59237 lb 磅; 453.59237 pound""",
    "data": """1/8 bit; 1 byte 字节; 1e3 kilobyte kb; 1e6 megabyte mb; 1e9 gigabyte gb; 1e12 terabyte tb;
        1e15 petabyte pb;
        1024 kib; 1048576 mib; 1073741824 gib; 1099511627776 tib; 125 kilobit kbit; 125e3 megabit mbit;
        125e6 gigabit gbit""",
    "bit rate": "1 kbps kbit/s; 1e3 mbps mbit/s; 1e6 gbps gbit/s",
    "speed": """1 km/h kph kmh kilometres_per_hour kilometers_per_hour 公里/小时; 1.609344 mph miles_per_hour;
        3.6 m/s""",
    "frequency": "1 hertz hz 赫兹; 1e3 khz; 1e6 mhz; 1e9 ghz",
    "power": "1 watt w 瓦; 1e3 kilowatt kw 千瓦; 1e6 megawatt mw 兆瓦; 1e9 gigawatt gw",
    "energy": "1 wh; 1e3 kilowatt_hour kwh 千瓦时; 1e6 mwh; 1e9 gwh",
    "voltage": "1 volt v 伏; 1e3 kv 千伏",
    "charge": "1 mah 毫安时",
    "degrees": "1 degree ° 度",
    "celsius": "1 °c °_c degrees_celsius degree_celsius degrees_c celsius 摄氏度",
    "fahrenheit": "1 °f °_f degrees_fahrenheit degree_fahrenheit degrees_f fahrenheit 华氏度",
}
_CURRENCIES = {
    "usd": "1 $ dollar buck; 1 usd us$ us_$ us_dollar u.s._dollar 美元 美金; 1/100 cent ¢ 美分",
    "eur": "1 eur € euro 欧元",
    "gbp": "1 gbp £ pounds_sterling british_pound 英镑; 1/100 pence",
    "cny": "1 cny rmb yuan renminbi 元 块钱 人民币 元人民币; 1 ¥",
    "jpy": "1 jpy yen 日元",
    "hkd": "1 hkd hk$ hong_kong_dollar 港元 港币",
    "cad": "1 cad c$ ca$ canadian_dollar 加元",
    "aud": "1 aud a$ au$ australian_dollar 澳元",
    "sgd": "1 sgd s$ singapore_dollar 新元",
    "twd": "1 twd nt$ 新台币 元新台币",
    "chf": "1 chf swiss_franc franc 瑞士法郎",
    "inr": "1 inr ₹ rupee 卢比",
    "krw": "1 krw ₩ 韩元",
    "rub": "1 ₽ rouble ruble 卢布",
}
# A spelling that also stands for the base unit of other dimensions.
_AMBIGUOUS = {"$": "cad aud sgd hkd twd", "¥": "jpy", "pound": "gbp", "degree": "celsius fahrenheit"}

_UNITS = {
    spelling.replace("_", " "): Unit(spellings[0], dimension, Fraction(size))
    for dimension, rows in (_TABLE | _CURRENCIES).items()
    for size, *spellings in map(str.split, rows.split(";"))
    for spelling in spellings
}
_BITS = {"Kb": "kbit", "Mb": "mbit", "Gb": "gbit"}
PERCENT, PERMILLE, MONTH, TIMES = (_UNITS[name] for name in ("%", "‰", "month", "times"))
SHARE = Unit("fraction", "share", Fraction(1))

_LATIN = any_of(s for s in _UNITS if s[-1].isascii() and s[-1].isalnum() and len(s) > 1).replace(r"\ ", "[ -]")
_OTHER = any_of(s for s in _UNITS if not (s[-1].isascii() and s[-1].isalnum()))
_FILLER = r"(?:(?:full|whole|more|additional|extra|further|consecutive|straight|complete|short|long) )?"
_NO_UNIT = r"(?!(?<=成)[员功为立本果长熟绩交]|(?<=年)[级代]|(?<=周)[边围]|(?<=[升度])[级过]|(?<=\$) ?\d)"
_UNIT = re.compile(
    rf"(?: ?- ?| )?{_FILLER}(?:({_LATIN})s?(?![a-z\d])|({_OTHER}){_NO_UNIT})| ?([a-z])(?![a-z\d]|[-.'][a-z])"
)
_SIGNS = "us$|us $|hk$|ca$|au$|nt$|c$|a$|s$|usd|eur|gbp|cny|rmb|jpy|hkd|cad|aud|sgd|chf|inr|krw"
_CURRENCY = re.compile(rf"(?:(?<![a-z])({any_of(_SIGNS.split('|'))})(?: ?\$)?|([$€£¥₹₩₽]|人民币|港币|新台币)) ?(?=-?$)")

_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year"}
_PERIODS |= {"annually": "year", "annual": "year", "annum": "year", "quarterly": "quarter", "quarter": "quarter"}
_PERIODS |= {"月": "month", "季度": "quarter"}
_SPAN = "second|sec|minute|min|hour|hr|day|week|month|mo|quarter|year|yr|annum|秒|分钟|小时|天|日|周|月|季度|年"
_ADVERB = "hourly|daily|weekly|monthly|quarterly|yearly|annually"
_PER_AFTER = re.compile(
    rf"(?: (?!for |and |or |in |of )[a-z]{{2,20}}){{0,3}}?(?:/[a-z]{{2,12}})??"
    rf"(?:(?: ?/ ?| (?:per|an?|each|every) |每)({_SPAN})| ({_ADVERB}))(?![a-z])"
)
_PER_INITIAL = re.compile(r" ?[rqtf]p([smhd])(?![a-z\d])")
_INITIALS = {"s": "second", "m": "minute", "h": "hour", "d": "day"}
_PER_MEASURE = re.compile(r"(?: ?/ ?| per )([a-z]{2,12})")
_PER_BEFORE = re.compile(
    rf"(?:每个?({_SPAN})[^\d，。;,、|]{{0,6}}|(月|年)[费薪租均][^\d，。;,、|]{{0,3}}"
    rf"|\b({_ADVERB}|annual) [a-z]{{2,14}} (?:is|of|was) )$"
)

_MEASURES = """人次 人 名 位 个 家 件 次 起 台 辆 架 艘 条 项 份 张 本 篇 座 所 户 套 只 场 例 种 类 届 层 批 间
    部 支 笔 款 枚 颗 轮 字 页 级 分 章 期 代 楼"""
_MEASURE = re.compile(rf" ?({any_of(_MEASURES.split())})")
_THINGS = re.compile(r" ?个(?![的和或及以左])[\u4e00-\u9fff]{2}(?<![的和或及在是])")
_NOT_NOUNS = """a an the of in on at to for from by with and or but as is are was were be been has have had do does
    will would can could may might must should that which who when where while if than then this these those it its
    they their we our you your he his she her not no per each every about after before between over under into up out
    so also only plus versus across unless thus us"""
_FUNCTION_WORDS = frozenset(_NOT_NOUNS.split())
_PEOPLE = {"people": "person", "children": "child", "men": "man", "women": "woman", "staff": "staff"}
_WORDS = re.compile(r"(?:(?: ?- ?| )[a-z]{1,24}(?![a-z\d])){1,3}")


def unit_at(text: str, low: str, at: int) -> tuple[Unit, int] | None:
    if not (found := _UNIT.match(low, at)):
        return None
    written = text[found.start(found.lastindex or 0) : found.end()]
    if found[3] and written.isupper() != (found[3] in "wv") and found[3] not in "lx":
        return None  # 5G and 3D are names.
    unit = _UNITS.get(_BITS.get(written) or (found[1] or found[2] or found[3]).replace("-", " "))
    return (unit, found.end()) if unit else None


def currency_before(before: str) -> tuple[Unit, int] | None:
    """The currency that ends this text, and how many characters it takes."""
    tail = before[-8:]
    found = _CURRENCY.search(tail)
    return (_UNITS[found[1] or found[2]], len(tail) - found.start()) if found else None


def may_mean(unit: Unit, other: Unit) -> bool:
    """Whether one is a loose spelling of the other, as $ is of CAD."""
    return any(b.dimension in _AMBIGUOUS.get(a.name, "").split() for a, b in ((unit, other), (other, unit)))


def mentioned(unit: Unit, passage: str) -> bool:
    words = re.findall(r"[a-z]{2,}|[^\w\s]|[\u3400-\u9fff]", passage)
    return any(unit in (_UNITS.get(word), _UNITS.get(word.removesuffix("s"))) for word in words)


def period_of(before: str, low: str, end: int) -> str:
    """Of a rate, as in "$20 per user per month", "5 mg/kg", "100 rps" or 每月20元."""
    if short := _PER_INITIAL.match(low, end) or _PER_INITIAL.match(low, max(end - 4, 0), end + 1):
        return _INITIALS[short[1]]
    if not (found := _PER_AFTER.match(low, end) or _PER_BEFORE.search(before[-30:])):
        over = _PER_MEASURE.match(low, end)
        return _UNITS[over[1]].name if over and over[1] in _UNITS else ""
    word = found[found.lastindex or 0]
    return _PERIODS.get(word) or _UNITS[word].name


def noun_at(low: str, at: int) -> tuple[str, bool, int]:
    """What a number counts, whether that is surely a noun, and where it ends."""
    if things := _THINGS.match(low, at):
        return things[0].strip(), False, things.end()
    if measure := _MEASURE.match(low, at):
        return "人" if measure[1] in "名位" else measure[1], measure[1] != "个", measure.end()
    words = []
    for word in re.finditer(r"[a-z]+", found[0] if (found := _WORDS.match(low, at)) else ""):
        if word[0] in _FUNCTION_WORDS:
            break
        if word[0] in _PEOPLE or (word[0].endswith("s") and not word[0].endswith(("ss", "us", "is"))):
            return _PEOPLE.get(word[0]) or _stem(word[0][:-1]), True, at + word.end()
        words.append(word[0])
    return _stem(words[0]) if words else "", False, at


def _stem(word: str) -> str:
    """The same for "copy" and "copie(s)", and for "box" and "boxe(s)"."""
    return word.rstrip("eiy") or word

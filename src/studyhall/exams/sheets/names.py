"""Whether a few Chinese characters are someone's name, or a word such as 平方."""

import re

from studyhall.core.language import HAN
from studyhall.core.text import fold

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈"
    "钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严莫孔常汤赖康易乔"
    "文施洪辛柯庄温牛樊葛邢安齐伍庞颜倪聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮纪梅童凌毕季裴霍涂苗谷盛"
    "曲翁冉骆蓝路游靳欧管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫"
    "米柏宗瞿桂佟臧闵苟邬卞姬仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝封谈匡鞠惠荆乐冀郁胥南储栗燕楚鄢"
    "谌奚皮粟冼蔺楼盘满闻厉伊仝郜阚权帅屠朴盖练廉禹井祖漆巴卿狄计索宣晋芮扈晁阙浦戈伏鹿薄邸雍辜羊乌裘亓修邰杭"
    "傅萧阎慕向洛陳張劉楊黃趙吳孫馬羅鄭謝許鄧韓馮蕭蔣葉蘇呂盧鍾譚陸"
)
_DOUBLE = "欧阳|司马|上官|诸葛|皇甫|司徒|东方|夏侯|令狐|慕容|尉迟|公孙|长孙|宇文|端木|南宫|申屠|独孤"
_PERSON = re.compile(rf"(?:{_DOUBLE}|[{_SURNAMES}])[{HAN}]{{1,2}}|[{HAN}]+(?:·[{HAN}]+)+")


def is_personal(name: str | None) -> bool:
    """By its surname. This is evidence and no more: a rare surname fails it, and 方程 passes."""
    return _PERSON.fullmatch(name or "") is not None


def is_named_in(name: str | None, text: str) -> bool:
    """Whether all the words of the name are there, in any order and however they are joined."""
    words = re.findall(r"[^\W_]+", fold(name or ""))
    return bool(words) and all(word in fold(text) and not re.search(r"\d", word) for word in words)

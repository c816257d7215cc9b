"""Stop words: the function words of each language, which say nothing of what a text is about."""

from functools import cache

# The stop-words package has Snowball's lists for most languages. These four also list nouns, verbs and adjectives.
_CONTENT_WORDS = {
    "arabic": "قوة لقاء نهاية للامم كلم وقف يوم مليار لوكالة مليون اكد امس السابق ايار الذاتي ايام الماضي الوقت المقبل "
    "مساء مايو عدد عام عاما زيارة سنة سنوات اعادة اعلنت اثر برس باسم غدا شخصا صباح اطار",
    "french": "bon devoir dos droite début force haut juste mot nom nommé nommée nommés nouveau nouveaux parole "
    "personne personnes sujet valeur état étés",
    "romanian": "capat fata fel mare mod nou noua",
    "russian": "важная важное важные важный времени время говорил говорит год года году дел день друго жизнь занят "
    "занята занято заняты имя лет люди миллионов мира мор начала непрерывно прекрасно процентов сказал сказала сказать "
    "суть тысяч уметь хотеть человек многочисленная многочисленное многочисленные многочисленный",
}
# Its Romanian list has no diacritics, so the commonest words would slip through as they are really written.
_FUNCTION_WORDS = {"romanian": "și şi în să că după fără până când către dacă decât încă între îi îl își îşi însă"}


@cache
def stop_words(language: str | None) -> frozenset[str]:
    if language is None:
        return frozenset()
    from stop_words import get_stop_words

    words = get_stop_words(language)
    if language == "hungarian":  # written in Latin-2, and read as Latin-1
        words = [word.encode("latin-1").decode("iso8859-2") for word in words]
    kept, added = (table.get(language, "").split() for table in (_CONTENT_WORDS, _FUNCTION_WORDS))
    return frozenset(words).difference(kept).union(added)

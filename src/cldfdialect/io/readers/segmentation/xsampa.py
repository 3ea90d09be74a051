"""Conversion of X-SAMPA (Wells 1995) to IPA."""

import re

# Lower-case letters and the syllable break are the same in both alphabets.
_LETTERS = r"""
    t` ʈ  d` ɖ  J\ ɟ  G\ ɢ  >\ ʡ  ? ʔ      F ɱ  n` ɳ  J ɲ  N ŋ  N\ ɴ
    B\ ʙ  R\ ʀ  4 ɾ  r` ɽ  l\ ɺ      l` ɭ  L ʎ  L\ ʟ  5 ɫ
    p\ ɸ  B β  T θ  D ð  S ʃ  Z ʒ  s` ʂ  z` ʐ  s\ ɕ  z\ ʑ  C ç  j\ ʝ  x\ ɧ  G ɣ  X χ  R ʁ
    X\ ħ  ?\ ʕ  H\ ʜ  <\ ʢ  h\ ɦ  K ɬ  K\ ɮ      P ʋ  v\ ʋ  r\ ɹ  r\` ɻ  M\ ɰ  W ʍ  H ɥ
    O\ ʘ  |\ ǀ  !\ ǃ  =\ ǂ  |\|\ ǁ      b_< ɓ  d_< ɗ  J\_< ʄ  g_< ɠ  G\_< ʛ
    1 ɨ  } ʉ  M ɯ  I ɪ  Y ʏ  I\ ᵻ  U\ ᵿ  U ʊ  2 ø  @\ ɘ  8 ɵ  7 ɤ  @ ə
    E ɛ  9 œ  3 ɜ  3\ ɞ  V ʌ  O ɔ  { æ  6 ɐ  & ɶ  A ɑ  Q ɒ
"""
_MARKS = r"""
    " ˈ  % ˌ  : ː  :\ ˑ  _X ◌̆  - .  -\ ‿  || ‖  ! ꜜ  ^ ꜛ  <R> ↗  <F> ↘
    _0 ◌̥  _v ◌̬  _h ʰ  _t ◌̤  _k ◌̰  _N ◌̼  _d ◌̪  _a ◌̺  _m ◌̻  _O ◌̹  _c ◌̜  _+ ◌̟  _- ◌̠  _" ◌̈  _x ◌̽
    = ◌̩  _= ◌̩  _^ ◌̯  ` ˞  _w ʷ  _j ʲ  ' ʲ  _G ˠ  _?\ ˤ  _e ◌̴  _r ◌̝  _o ◌̞  _A ◌̘  _q ◌̙
    ~ ◌̃  _~ ◌̃  _n ⁿ  _l ˡ  _} ◌̚  _> ʼ  _ ◌͡
    _T ◌̋  _H ◌́  _M ◌̄  _L ◌̀  _B ◌̏  _R ◌̌  _/ ◌̌  _F ◌̂  _\ ◌̂  _H_T ◌᷄  _B_L ◌᷅  _R_F ◌᷈
    _1 ¹  _2 ²  _3 ³  _4 ⁴  _5 ⁵  _6 ⁶
"""
_TOKENS = (_LETTERS + _MARKS).replace("◌", "").split()
_IPA_BY_SYMBOL = dict(zip(_TOKENS[::2], _TOKENS[1::2], strict=True))
_SYMBOL = re.compile("|".join(map(re.escape, sorted(_IPA_BY_SYMBOL, key=len, reverse=True))))


def convert_xsampa(text: str) -> str:
    r"""Convert `text` to IPA. Characters that X-SAMPA does not define are unchanged.

    >>> convert_xsampa(r'"v\E:\rk_h')
    'ˈʋɛˑrkʰ'
    """
    return _SYMBOL.sub(lambda symbol: _IPA_BY_SYMBOL[symbol[0]], text)

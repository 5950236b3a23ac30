"""Every style. Colours are among the standard 256, and none carries a meaning alone.

Text on the terminal's own background is a mid-tone, which can be read on black and on white. All else
brings its own background. A rule with several names applies where all of them do.
"""

COLOUR = {
    "strong": "bold",
    "quiet": "#808080",
    "accent": "#d75f00 bold",
    "good": "#008700",
    "bad": "#ff0000 bold",
    "chat": "#008787",
    "key": "#d75f00 bold",
    "caret": "reverse",
    "clubs": "#008700 bold",
    "diamonds": "#0087d7 bold",
    "hearts": "#ff0000 bold",
    "spades": "bold",
    "bar": "bg:#303030 #eeeeee",
    "bar quiet": "#b2b2b2",
    "bar good": "#87d787",
    "bar bad": "#ff8787",
    "felt": "bg:#005f5f #ffffff",
    "felt quiet": "#afd7d7",
    "felt accent": "#ffd75f",
    "felt bad": "#ffafaf",
    "felt clubs": "#87ff87",
    "felt diamonds": "#87d7ff",
    "felt hearts": "#ff8787",
    "felt aimed": "bg:#008787",
    "back": "bg:#5f0000 #d7afaf",
    "face": "bg:#eeeeee #8a8a8a",
    "face lit": "bg:#ffffaf #af5f00",
    "face cursor": "bg:#ffd75f #000000",
    "face idle": "bg:#bcbcbc #9e9e9e",
    "face clubs": "#005f00",
    "face diamonds": "#005fd7",
    "face hearts": "#d70000",
    "face spades": "#000000",
    "rim": "#eeeeee",
    "rim lit": "#ffffaf",
    "rim cursor": "#ffd75f",
    "rim idle": "#bcbcbc",
    "code": "bg:#ffffff #000000",
    "code dark": "bg:#000000 #ffffff",
    "badge": "bg:#ffd75f #000000 bold",
    "alarm": "bg:#af0000 #ffffff bold",
    "chosen": "bg:#005f5f #ffffff bold",
    "chosen quiet": "#afd7d7 nobold",
    "chosen key": "#ffd75f",
    "chosen good": "#afffaf",
}

NO_COLOUR = {
    **dict.fromkeys(("strong", "accent", "bad", "key"), "bold"),
    **dict.fromkeys(("caret", "aimed", "bar", "chosen", "badge", "alarm"), "reverse"),
    "face cursor": "bold",
}

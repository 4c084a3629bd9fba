"""What a column's name says about it."""

import re
import unicodedata
from functools import lru_cache

from wattcast.data.history import Kind

# Each pattern must match whole words of a name, as `words` spells it.
DATE = r"\w*date|dates|datum|fecha|data|tarih|day|tag|jour|month|week|ds|dt|yyyymmdd"
CLOCK = r"\w*time|\w*stamp|ts|\w*zeit\w*|tijd|tid|uur|hours?|hr|he|stunde|heures?|hora|ora|saat|utc|gmt"
PERIOD = r"period|periodo?e?|interval|sp|slot|block|half ?hour"
TIME = rf"{DATE}|{CLOCK}|{PERIOD}|year"
START = r"start\w*|begin\w*|from|von"
END = r"end|ending|ended|he|hourending|bis|ende|fin|to"
ISSUED = r"issued?|run|init|created|updated|modified|published|publish|reference|cutoff|as of|origin"
ID = r"id|ptid|code|name|series|meter|site|station|zone|region|area|node|feeder|substation|customer|building"
LOAD = r"\w*load|\w*demand[ae]?|\w*consumption|usage|\w*last|\w*verbrauch|verbruik|consommation|consumo|carga"
OUTPUT = r"power|energy|generation|production|output|[kmg]wh?"
PRICE = r"\w*prices?|\w*preis|prix|precio|lmp|lbmp|rrp|spp|eur|usd|gbp"
NET_LOAD = r"(net|residual) ?(\w+ )?(load|demand|consumption)|residual ?last|(load|demand) net"
WIND = r"wind(power|farm|park|strom|energie|kraft)?|eoli\w+|turbine|wtg"
SOLAR = r"solar\w*|solaire|pv|(ph|f)otovolta\w+"
WIND_SPEED = r"wind(speed|geschwindigkeit)?|wspd|ws"
DIRECTION = r"(wind)?(direction|richtung)|dir|wdir|wd"
IRRADIANCE = r"\w*radiation|irradiance|ghi|dni|dhi|ssrd|\w*strahlung"
FORECAST = r"\w*forecast(s|ed)?|fcst|fcast|fc|predict(ion|ed)|pred|\w*prognose|prevision"
KNOWN_CALENDAR = r"school|vacation|work(ing)? ?day|business day|daylight|day ?length"

_BOOKKEEPING = (
    r"(is |iso )?(year|quarter|season|month|week|day|hour|minute|week ?day|week ?end|dow|doy|date|time|dst)"
    r"( (of (the )?)?(year|month|week|day|number|no|sin|cos|flag))?"
    r"|((opr|settlement|trading|delivery) )?(hr|hour|interval|period)( end(ing)?)?"
    r"|(\w+ )?(id|ptid|code)|index( level 0)?|row|unnamed \d+|lat(itude)?|lon(gitude)?|elevation"
)
_NOT_WEATHER = rf"{LOAD}|{PRICE}|power|generation|production|output|capacity|embedded|[kmg]wh?(?! m)"
_NOT_AIR = (
    r"module|panel|pv|cell|poa|array|nacelle|rotor|inverter"
    r"|water|soil|sea|oil|transformer|indoor|inside|room|ground|battery"
)
_WEATHER: dict[Kind, str] = {
    "moisture": r"\w*humid\w*|humedad|hum|rh|rhum|dew\w*|dwpt|d 2 m|wet ?bulb|\w*feuchte\w*|taupunkt",
    "weather": rf"{WIND_SPEED}|wind(direction|richtung|gusts?)|wdir|wd \d+|gusts?|^[uv] [12]?\d0|[uv]grd|cloud\w*"
    rf"|{IRRADIANCE}|sunshine|rain(fall)?|precip\w*|prcp|niederschlag"
    r"|snow\w*|fog|pressure|visibility|apparent|feels ?like|wind ?chill|heat index|hdd|cdd",
    "temperature": r"\w*temperatur[ae]?s?|(air|max|min|avg)?temp[cf]?|tmp[cf]?|dry ?bulb"
    r"|t ?(max|min|avg|mean|air)|^t( \d+)?( m)?( [cf])?$|sicaklik",
}
UNIT = r"[kMGT]?Wh?|[kM]VAr?|MU"
MONEY_PER = r"(?:[A-Z]{3}|ct?|p|[$€£]) ?/ ?"
UNIT_COLUMN = r"units?( of measure(ment)?)?|uom"


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """
    >>> words("DryBulb2 (°C)")
    'dry bulb 2 c'
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\d+|[^\W\d_]+", plain.casefold()))


def says(name: str, pattern: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", words(name)) is not None


def is_just(name: str, pattern: str) -> bool:
    return re.fullmatch(pattern, words(name)) is not None


def is_bookkeeping(name: str) -> bool:
    """Whether a column spells the time or labels the row, and so measures nothing."""
    return is_just(name, _BOOKKEEPING)


def is_money(name: str) -> bool:
    return re.search(r"[$€£]\s*/\s*[kM]Wh", name) is not None


def marks_end(name: str) -> bool:
    return says(name, END) and not says(name, START)


def kind_of(name: str) -> Kind:
    if says(name, r"(is)?holidays?|feiertag|ferie|festivo") and not says(name, KNOWN_CALENDAR):
        return "holiday"
    if not says(name, _NOT_WEATHER) and not says(name, _NOT_AIR):
        for kind, pattern in _WEATHER.items():
            if says(name, pattern):
                return kind
    return "forecast" if says(name, FORECAST) else "other"


def subject(name: str) -> str:
    """What a column is about, be it measured or forecast: the same for `temp_1` and `temp_1_forecast`."""
    return " ".join(re.sub(rf"\b(?:{FORECAST})\b", "", words(name)).split())


def unit_of(name: str) -> str | None:
    """
    >>> unit_of("Actual Load [MW] - CH"), unit_of("load_kwh"), unit_of("Load (actual)")
    ('MW', 'kWh', None)
    """
    for inside in re.findall(r"[(\[]\s*([^)\]]+?)\s*[)\]]", name):
        if re.search(r"[/°%$€£]", inside):
            return str(inside)
    if price := re.search(rf"(?<![A-Za-z]){MONEY_PER}(?i:{UNIT})(?![a-z])", name):
        return price[0]
    match = re.search(rf"(?i)(?<![a-z])({UNIT})(?![a-z])", name) or re.search(r"([MG]Wh?)$", name)
    if match is None:
        return None
    return match[1].upper().replace("K", "k").replace("H", "h").replace("R", "r")

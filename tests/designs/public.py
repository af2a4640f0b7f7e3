"""Row keys from HBase's manual and from public projects. The detector was developed against these.

Each source gives the layout and the salt. The values, and any width or bucket count that the source
leaves open, are made up here.
"""

from tests.cli.formulas import remainder
from tests.designs.parts import (
    MAX,
    Chance,
    Design,
    Row,
    array_hash,
    be,
    collector,
    md5,
    millis,
    string_hash,
)

DESIGNS: list[Design] = []
design = collector(DESIGNS)
MANUAL = "HBase Reference Guide, "


@design(MANUAL + "Salting", "random")
def letter_salt(chance: Chance) -> Row:
    name = f"foo{chance.randrange(10000):04d}"
    return f"{chance.choice('abcd')}-{name}".encode(), [name]


@design(MANUAL + "Reversing the Key")
def reversed_number(chance: Chance) -> Row:
    number = chance.randrange(400000)
    return f"{number:010d}"[::-1].encode(), [number]


@design(MANUAL + "Reverse Timestamps")
def reverse_timestamp(chance: Chance) -> Row:
    name, time = chance.name(), chance.time()
    return name.encode() + be(MAX - millis(time)), [name, time]


@design(MANUAL + "Timestamp In The Rowkey Lead Position", "formula")
def time_bucket(chance: Chance) -> Row:
    time, host, event = chance.time(), chance.host(), chance.event()
    key = be(millis(time) % 100) + be(millis(time)) + f"{host}|{event}".encode()
    return key, [time, host, event]


@design(MANUAL + "Host In The Rowkey Lead Position")
def host_first(chance: Chance) -> Row:
    time, host, event = chance.time(), chance.host(), chance.event()
    return f"{host}|{event}|".encode() + be(millis(time)), [host, event, time]


@design(MANUAL + "Variable Length or Fixed Length Rowkeys, with hashes")
def log_hashes(chance: Chance) -> Row:
    time, host, event = chance.time(), md5(chance.host()), md5(chance.event())
    return host + event + be(millis(time)), [host.hex(), event.hex(), time]


@design(MANUAL + "Variable Length or Fixed Length Rowkeys, with numbers")
def log_numbers(chance: Chance) -> Row:
    time, host, event = chance.time(), chance.randrange(1, 300), chance.randrange(1, 9)
    return be(host) + be(event) + be(millis(time)), [host, event, time]


@design(MANUAL + "Customer/Order, with hashes")
def order_hashes(chance: Chance) -> Row:
    customer, order = md5(str(chance.randrange(500))), md5(str(chance.randrange(10**7)))
    return customer + order, [customer.hex(), order.hex()]


@design(MANUAL + "Customer/Order, with a number and a hash")
def order_number_and_hash(chance: Chance) -> Row:
    customer, order = chance.randrange(1, 90000), md5(str(chance.randrange(10**7)))
    return be(customer) + order, [customer, order.hex()]


@design(MANUAL + "Order Object Design, LINE_ITEM")
def line_item(chance: Chance) -> Row:
    customer, order = chance.randrange(1, 90000), chance.randrange(1, 10**7)
    place, line = chance.randrange(1, 4), chance.randrange(1, 20)
    return be(customer) + be(order) + be(place, 2) + be(line, 2), [customer, order, place, line]


def series(chance: Chance) -> tuple[bytes, bytes, Row]:
    metric, tag, value = chance.randrange(1, 60), chance.randrange(1, 4), chance.randrange(1, 900)
    time = chance.time(3600000)
    tags = be(tag, 3) + be(value, 3)
    key = be(metric, 3) + be(millis(time) // 1000, 4) + tags
    return be(metric, 3), tags, (key, [metric, time, tag, value])


@design("OpenTSDB, RowKey")
def opentsdb(chance: Chance) -> Row:
    return series(chance)[2]


@design("OpenTSDB, RowKey.prefixKeyWithSalt", "formula")
def opentsdb_salted(chance: Chance) -> Row:
    metric, tags, (key, fields) = series(chance)
    return be(abs(remainder(array_hash(metric + tags), 20)), 1) + key, fields


@design("Apache Phoenix, SaltingUtil, with a VARCHAR, an INTEGER and a DATE", "formula")
def phoenix(chance: Chance) -> Row:
    name, number, time = chance.name(), chance.randrange(-500, 5000), chance.time()
    key = name.encode() + b"\0" + be(number + 2**31, 4) + be(millis(time) + 2**63)
    return be(abs(remainder(array_hash(key), 12)), 1) + key, [name, number, time]


@design("Sematext HBaseWD, RowKeyDistributorByHashPrefix.OneByteSimpleHash", "formula")
def hbasewd(chance: Chance) -> Row:
    time = chance.time()
    return be(abs(array_hash(be(millis(time)))) % 15, 1) + be(millis(time)), [time]


@design("Apache Nutch, TableUtil.reverseUrl")
def nutch(chance: Chance) -> Row:
    site, protocol = chance.site(), chance.choice(["http", "https"])
    path = "/".join(chance.name() for _ in range(chance.randrange(1, 4))) + ".html"
    return f"{'.'.join(site.split('.')[::-1])}:{protocol}/{path}".encode(), [site, protocol, path]


@design("Apache Hadoop YARN timeline service, FlowRunRowKeyConverter")
def yarn_flow_run(chance: Chance) -> Row:
    cluster, user, run = chance.choice(["east", "west2"]), chance.name(30), chance.time()
    flow = f"{chance.name(60)}_{chance.choice(['daily', 'hourly'])}"
    return f"{cluster}!{user}!{flow}!".encode() + be(MAX - millis(run)), [cluster, user, flow, run]


@design("Apache Flume, SimpleRowKeyGenerator.getUUIDKey")
def flume_uuid(chance: Chance) -> Row:
    name = str(chance.uuid())
    return f"default{name}".encode(), [name]


@design("Apache Flume, SimpleRowKeyGenerator.getTimestampKey")
def flume_time(chance: Chance) -> Row:
    time = chance.time()
    return f"default{millis(time)}".encode(), [time]


@design("Apache Flume, SimpleRowKeyGenerator.getRandomKey")
def flume_random(chance: Chance) -> Row:
    number = chance.getrandbits(64) - 2**63
    return f"default{number}".encode(), [number]


@design("Omid, BucketKeyGenerator", "formula")
def omid(chance: Chance) -> Row:
    start = chance.randrange(5 * 10**6, 9 * 10**6)
    return be(start & 0x0F, 1) + be(start), [start]


@design("Pinpoint, makeRowKey of an application, its type and a time slot")
def pinpoint(chance: Chance) -> Row:
    name, kind, time = chance.name(40), chance.choice([1000, 1010, 1210]), chance.time(60000)
    return name.encode().ljust(24, b"\0") + be(kind, 2) + be(millis(time)), [name, kind, time]


@design("HBase in Action, TwitsDAO.mkRowKey")
def twitbase(chance: Chance) -> Row:
    user, time = md5(chance.name()), chance.time()
    return user + be(-millis(time)), [user.hex(), time]


@design("china10s/PBFHadoopPractice, RowKeyConverter.makeObservationRowKey")
def weather(chance: Chance) -> Row:
    station, time = f"{chance.randrange(10000, 30000, 170):06d}-99999", chance.time(3600000)
    return station.encode() + be(MAX - millis(time)), [station, time]


@design("Booking.com's MySQL replicator, HBaseRowKeyMapper.saltRowKey", "formula")
def booking(chance: Chance) -> Row:
    hotel, room = chance.randrange(1, 10**6), chance.randrange(1, 300)
    return f"{md5(str(hotel)).hex()[:8]};{hotel};{room}".encode(), [hotel, room]


@design("com.lchen.da, UDA_UserInfoRowKeyPolicy", "formula")
def user_info(chance: Chance) -> Row:
    product, user = chance.choice(["LOFTER", "MUSIC", "MAIL"]), f"{chance.name()}@163.com"
    return f"{md5(user).hex()[:4]}_{product}_{user}".encode(), [product, user]


@design("Kimizhao/ss-java-start, Utils.generateRowKey2", "formula")
def digest_id_time(chance: Chance) -> Row:
    name, time = chance.name(), chance.time()
    return f"{md5(name).hex()[:16]}{name}{MAX - millis(time)}".encode(), [name, time]


@design("classicriver/mygit, RowKeyHelper.getRowKey", "formula")
def time_remainder(chance: Chance) -> Row:
    time, serial = chance.time(), chance.randrange(1551000, 1552000)
    return f"{millis(time) % 9}-{millis(time)}-{serial}".encode(), [time, serial]


@design("leewhua/newlsls, HBaseUtil.rowkey", "formula")
def character_salt(chance: Chance) -> Row:
    characters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    row, owner = chance.name(), chance.choice(["acme", "globex", "initech"])
    return f"{characters[abs(string_hash(row)) % 62]}{row}#{owner}".encode(), [row, owner]


@design("tianyunfari/bigdata, HashRowKeyGenerator, whose hash reads a time that the key lacks")
def unknown_digest(chance: Chance) -> Row:
    number = chance.randrange(1, 10**6)
    start = md5(be(number, 4) + be(millis(chance.time()), 4)).hex()[:8]
    return start.encode() + be(number), [start, number]


@design("Cloudera's gvcfhbase, RowKey.toRowKeyBytes")
def genome(chance: Chance) -> Row:
    contig = chance.choice([*map(str, range(1, 23)), "X", "Y"]).rjust(2)
    start = chance.randrange(2 * 10**8)
    return contig.encode() + be(start, 4), [contig, start]


@design("Apache Metron's profiler, SaltyRowKeyBuilder", "formula")
def signed_period_salt(chance: Chance) -> Row:
    entity, period = chance.name(), millis(chance.time()) // 900000
    short = int.from_bytes(md5(be(period))[:2], "big", signed=True)
    return be(remainder(short, 1000), 4) + entity.encode() + be(period), [entity, period]


@design("apachecn/succinctly-zh, HBase Succinctly, the access log")
def access_log(chance: Chance) -> Row:
    system, user = chance.choice(["jericho", "discus", "atlas"]), chance.name()
    month = chance.time().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return f"{system}|{user}|{month:%Y%m}".encode(), [system, user, month]

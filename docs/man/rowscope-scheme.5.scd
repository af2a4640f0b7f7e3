rowscope-scheme(5)

# NAME

rowscope-scheme - how the fields of a record become an HBase row

# DESCRIPTION

From a scheme, *rowscope*(1) derives keys, scan bounds and split keys, and reads
rows back into fields. *rowscope schemes* lists the built-in ones and prints any
of them. *rowscope detect* writes one for a table, and *-s* _FILE_ uses it.

A scheme is UTF-8 text, with a statement or a # comment on each line. Only *key*
and the fields that it uses are required.

# STATEMENTS

*zone* _ZONE_
	The zone of typed and formatted times: UTC, which is the default, an offset,
	or a name such as Asia/Shanghai.

*field* _NAME TYPE_
	The types are digits, digits(_N_), text, text(_N_), hex, hex(_N_), uuid,
	phone, phone(_COUNTRY_), int, int _A_.._B_, time and time _YEAR_.._YEAR_.
	_N_ is an exact length, and years fix the digits of an epoch time.
	Hex and UUIDs are in lower case. After text, without "_BYTES_" names bytes
	that it never holds, so that a key splits at the first of them.

*field* _NAME_ id(_N_), tags(_N_,_M_) or points(_FAMILY_)
	The parts of a time series as OpenTSDB stores it: an id that is shown by its
	name, pairs of such ids, and the value of each point in a family's cells.

*field* _NAME_ as _TYPE_[(_N_)]
	Bytes that hold a value type, such as double or phoenix-decimal. Any field
	may end in null, if no bytes or no cell mean NULL, and in called _TEXT_, the
	writer's name for it. An empty cell is NULL for every type but text.

*let* _NAME_ = _EXPRESSION_
	A named value, which *--set* can replace. The one called salt is the salt.

*key* _TEMPLATE_
	The row key: text with {_EXPRESSION_} parts. \\xNN is any byte, also a brace.

*splits* _TEMPLATE_ for i in _A_.._B_
	The split keys. For HBase's own algorithms, write hex, decimal or uniform,
	and the number of regions.

*column* _FAMILY_:_QUALIFIER TEMPLATE_
	A cell. Its name is a template too. If that holds a field that the key does
	not, such as a time offset, each value of it is a record of its own.

*default* _FAMILY_:_QUALIFIER BYTES_
	What a row is read as having in that column, if it has no such cell.

*value* _COLUMN TYPE_
	Shows the cells of f:q, f:prefix\* or a family as this type, such as long or
	gzip:json. *rowscope*(1) lists the types, and its *--as* overrules this. A ? after
	the type, as in bool?, marks a guess: a cell that does not look like the type
	stays bytes. *rowscope detect --save* writes these.

*table* _NAME_...
	The tables that the scheme is for, with \* for any text. A file NAME.scheme
	in a folder of *ROWSCOPE_SCHEMES*, or in ~/.config/rowscope/schemes, is then
	used with no *-s*. Lookups read through all of a table's schemes.

*writer* _NAME_ [_TABLE_]
	The program that keeps the table, such as phoenix, and its name for it.
	For opentsdb, _TABLE_ is the table of ids.

*mirror* _A B FLAG X Y_
	A record is two rows: as given with _FLAG_ = _X_, and with _A_ and _B_
	swapped and _FLAG_ = _Y_.

*duration* _FIELD_
	The seconds that *rowscope bill* adds up.

*alias* _FIELD NAME_...
	Other names for a field, in a query or a file's header.

*index* _FIELD_ [in _TABLE_] [family _F_] [bare] [holds _FIELD_...]
	A reverse index, declared after the key. With bare, its keys do not begin
	with the field's name.

# EXPRESSIONS

A value is a string of bytes or a signed 64-bit number. A time is its epoch
milliseconds. Literals are 123, 0x7f, "text", MAX and MIN. Operators work as on
Java's long, and bind in this order:

```
* / %    + -    << >> >>>    &    ^    |
```

*dec*(n[,w]), *decf*(n,w)
	Decimal text, padded to w as by printf and by DecimalFormat.

*be*(n,w)
	The low w bytes, big endian.

*varint*(n), *zigzag*(n)
	As protobuf writes an int64 or uint64, and an sint64. They do not sort by
	value. {varint(len(s))}{s} reads a text that follows its length.

*sortable*(n,w), *invert*(s), *nanos*(t)
	As be, with the sign bit flipped; with every bit flipped; the nanoseconds
	after a time's millisecond, in four bytes.

*base100*(n), *optional*(s)
	The number as Phoenix's DECIMAL; no bytes if the field in s is NULL.

*asc_end*(later,...), *desc_end*(s[,later,...])
	The byte after a part of variable length: 0x00, or none if all later parts
	are NULL. After a descending part that is not NULL, it is 0xFF.

*int*(s), *sbe*(s), *len*(s)
	The number in decimal text; in signed big-endian bytes; the length in bytes.

*fmt*(t,pattern)
	A time, with Java's letters yyyy yy MM dd HH mm ss SSS. Other letters go in
	single quotes, and '' is a quote. yy is read as 1970 to 2069.

*cat*(a,...), *rev*(s), *hex*(s)
	Joined; reversed; in lower-case hex.

*unhex*(s), *uuidbytes*(s)
	The bytes of hex text; the 16 bytes of a UUID.

*revdomain*(s), *upper*(s)
	www.apache.org as org.apache.www; with ASCII letters in upper case.

*sub*(s,from[,to])
	A slice of the bytes. Negative places count from the end.

*jsub*(s,from[,to]), *jrev*(s), *jlen*(s)
	Java's substring, reverse and length, which count UTF-16 chars.

*rpad*(s,n,c), *replace*(s,a,b,...)
	Padded on the right; with each pair replaced in turn.

*i32*(n), *abs32*(n), *floormod*(a,n)
	Java's (int), Math.abs(int) and Math.floorMod.

*xxh32*(s[,seed]), *crc32*(s), *fnv32*(s)
	Unsigned hashes. FNV is FNV-1a.

*xxh64*(s[,seed]), *xxh3*(s[,seed]), *fnv64*(s), *murmur32*(s), *murmur128*(s)
	Signed hashes. The last two are Guava's, cut to 64 bits.

*jhash*(s), *bhash*(s)
	Java's String.hashCode and Arrays.hashCode.

*jsubhash*(s,from[,to])
	Java's substring(from,to).hashCode(). Unlike *jsub*, it can cut an emoji in
	two.

*oldjhash*(s)
	*jhash*, except that each byte of a cut-off character counts as U+FFFD. Some
	tables that rowscope wrote need it.

*md5*(s), *sha1*(s), *sha256*(s)
	Digests of 16, 20 and 32 bytes.

*bigmod*(s,n)
	All the bytes as one unsigned big-endian number, modulo n.

*any*(n)
	Whichever of 0 to n-1 the writer chose. A lookup tries them all.

# EXAMPLE

```
zone   +08:00
field  phone phone(86)
field  time  time
field  dur   int
let    salt = xxh32(cat(phone, fmt(time, "yyyyMM"))) % 300
key    {dec(salt,3)}_{phone}_{fmt(time,"yyyy-MM-dd HH:mm:ss")}
splits {dec(i,3)}| for i in 0..298
column f:dur {dec(dur)}
```

# SEE ALSO

*rowscope*(1)

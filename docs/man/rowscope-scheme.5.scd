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
	The types are digits, digits(_N_), text, text(_N_), phone, phone(_COUNTRY_),
	int, int _A_.._B_ and time. _N_ is an exact length.

*let* _NAME_ = _EXPRESSION_
	A named value, which *--set* can replace. The one called salt is the salt.

*key* _TEMPLATE_
	The row key: text with {_EXPRESSION_} parts. \\xNN is any byte, also a brace.

*splits* _TEMPLATE_ for i in _A_.._B_
	The split keys. For HBase's own algorithms, write hex, decimal or uniform,
	and the number of regions.

*column* _FAMILY_:_QUALIFIER TEMPLATE_
	A cell. Its name is a template too.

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

*int*(s), *sbe*(s), *len*(s)
	The number in decimal text; in signed big-endian bytes; the length in bytes.

*fmt*(t,pattern)
	A time, with the letters yyyy MM dd HH mm ss SSS.

*cat*(a,...), *rev*(s), *hex*(s)
	Joined; reversed; in lower-case hex.

*sub*(s,from[,to])
	A slice. Negative places count from the end.

*rpad*(s,n,c), *replace*(s,a,b,...)
	Padded on the right; with each pair replaced in turn.

*i32*(n), *abs32*(n), *floormod*(a,n)
	Java's (int), Math.abs(int) and Math.floorMod.

*xxh32*(s[,seed]), *crc32*(s)
	Unsigned hashes.

*xxh64*(s[,seed]), *xxh3*(s[,seed]), *murmur32*(s), *murmur128*(s)
	Signed hashes. The last two are Guava's, cut to 64 bits.

*jhash*(s), *bhash*(s)
	Java's String.hashCode and Arrays.hashCode.

*md5*(s)
	A digest of 16 bytes.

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

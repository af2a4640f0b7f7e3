rowscope(1)

# NAME

rowscope - find rows, debug hot regions and change row keys in HBase

# SYNOPSIS

*rowscope* demo++
*rowscope* _HOST_[:_PORT_] [_TABLE_]++
*rowscope* @_PROFILE_++
*rowscope* _COMMAND_ [_OPTIONS_] [_ARGUMENTS_]++
*rowscope* help [_COMMAND_ | connect | query | output | interface | demo]

# DESCRIPTION

*rowscope* connects to HBase, through a Thrift gateway or with none. From a
phone number and a month it works out the salted prefix, the scan bounds and the
region, and shows the rows. From a hot region it works back to the keys that
cause the load. A scheme says how a table's row keys are built from fields,
such as a phone and a time; see *rowscope-scheme*(5). *rowscope* usually finds
the scheme by itself.

With no gateway, the _TARGET_ is *hbase+rpc://*_MASTER_[:_PORT_],
*hbase+zk://*_HOST_[:_PORT_][/_PARENT_], or the path of an _hbase-site.xml_.
Commas separate several hosts.

The first three forms open the interface. A command prints one answer, with rows
on standard output and notes on standard error. Nothing is written to a cluster
without *--write*.

A _QUERY_ is _PHONE PERIOD_, with _NAME_=_VALUE_ for any other field. A period
is 2019, 2019-02, 2019-02-13, a full time, today, last month, or a range such as
2018-12..2019-03 or 2019-02.. with an open end. A field can be compared with >,
>=, < and <=. A whole row key is a query too. When daylight saving time starts or
ends, some times are skipped or happen twice. Give such a time with its offset,
as in 2025-11-02T01:30-04:00.

A _KEY_ is written as hbase shell prints it, with \\xNN for a byte, and so is a
byte in a _FILTER_. The period of *--written* may also be 2h, 03:10..03:40 or
2019-02-13T12:00Z, and is read in this machine's zone, or that of *--zone*.

*record* keeps the load, its incidents and the keys behind them in a file, and
*-c* file:_FILE_ opens that. The _TIME_ of *--at* and *--versus* is written as
the period of *--written* is, and 2h then means two hours ago. A _DURATION_ is
a number with s, m, h or d.

The _TYPE_ of *--as* is text, bytes, hex, number, short, int, long, float,
double, bool, decimal, millis, seconds, uuid, json, ordered or protobuf, with
gzip: or zstd: in front if the value is compressed. Its _COLUMN_ is f:q,
f:prefix\* or a family.

# COMMANDS

@COMMANDS@
# OPTIONS

Options may stand before or after the arguments, and cannot be abbreviated.

@OPTIONS@
# KEYS

*?* lists the keys of the current view. If no known scheme fits a table,
*rowscope* guesses one from a sample of its rows. *K* saves the guess.

@KEYS@
# EXIT STATUS

*0*
	Done, or stopped at *--limit*.

*1*
	Nothing was found, a check failed, or *diff* found a difference.

*2*
	A mistake in the command, the query, the scheme or an input file.

*3*
	The cluster could not be reached, or refused.

*4*
	Some of the answer was printed, and the rest failed.

*5*
	The scheme does not fit the table.

*130*
	Interrupted.

# ENVIRONMENT

*ROWSCOPE_CONNECT*, *ROWSCOPE_METRICS*
	The defaults of *--connect* and *--metrics*.

*HBASE_CONF_DIR*, *HBASE_HOME*
	Where _hbase-site.xml_ is looked for when no cluster is named.

*HADOOP_USER_NAME*
	The user's name for HBase, with no gateway and no Kerberos.

*ROWSCOPE_KEY_PASSWORD*
	The password of a client certificate's key.

*NO_COLOR*
	Turns colour off.

# FILES

_~/.config/rowscope/profiles_
	A [_PROFILE_] section for each cluster, with lines of _option_ = _value_.

_~/.config/rowscope/lessons/_
	A team's own lessons.

_~/.local/state/rowscope/_
	The prompts' history, detected schemes, which lessons are done, and how far
	an interrupted copy has got.

*XDG_CONFIG_HOME* and *XDG_STATE_HOME* move these folders.

# EXAMPLES

A phone's calls in one month:

	rowscope lookup -c gateway:9090 -t calls 13112341234 2019-02

The bounds of that scan, with no cluster:

	rowscope plan 13112341234 2019-02

Each command above has more examples. They run on the demo.

# SEE ALSO

*rowscope-scheme*(5). The whole manual is installed in _share/doc/rowscope_.

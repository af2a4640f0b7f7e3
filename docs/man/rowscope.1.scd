rowscope(1)

# NAME

rowscope - look into an HBase table through its key scheme

# SYNOPSIS

*rowscope* demo++
*rowscope* _HOST_[:_PORT_] [_TABLE_]++
*rowscope* @_PROFILE_++
*rowscope* _COMMAND_ [_OPTIONS_] [_ARGUMENTS_]

# DESCRIPTION

*rowscope* connects to an HBase Thrift gateway. From a phone number and a month
it works out the salted prefix, the scan bounds and the region, and shows the
rows. From a hot region it works back to the keys that cause the load. It serves
any table whose keys *rowscope-scheme*(5) can describe.

The first three forms open the interface. A command prints one answer, with rows
on standard output and notes on standard error. Nothing is written to a cluster
without *--write*.

A _QUERY_ is _PHONE PERIOD_, with _NAME_=_VALUE_ for any other field. A period
is 2019, 2019-02, 2019-02-13, a full time, or a range such as 2018-12..2019-03.
A _KEY_ is written as hbase shell prints it, with \\xNN for a byte.

# COMMANDS

@COMMANDS@
# OPTIONS

Options may stand before or after the arguments, and cannot be abbreviated.

@OPTIONS@
# KEYS

@KEYS@
# EXIT STATUS

*0*
	Done, or stopped at *--limit*.

*1*
	Complete and empty, or a check failed.

*2*
	Bad usage, query, scheme or input file.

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
	The prompts' history, detected schemes, and which lessons are done.

*XDG_CONFIG_HOME* and *XDG_STATE_HOME* move these folders.

# EXAMPLES

A phone's calls in one month:

	rowscope lookup -c gateway:9090 -t calls 13112341234 2019-02

The bounds of that scan, with no cluster:

	rowscope plan 13112341234 2019-02

The phone behind a hot region, on made-up traffic:

	rowscope probe -c demo:hot-phone

# SEE ALSO

*rowscope-scheme*(5). The whole manual is installed in _share/doc/rowscope_.

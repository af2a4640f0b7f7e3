"""F in Explore, and --follow from the command prompt."""


def count(terminal, state):
    return int(terminal.find(rf"(\d+) rows, {state}")[1])


def test_a_key_follows_the_query_and_stops(start):
    terminal = start("demo:hot-phone").see("300 regions")
    terminal.send("12099990000 this month\r").see("rows, complete")
    terminal.send("F").see("rows, following", "cannot see a writer", "without the new rows")
    first = count(terminal, "following")
    selected = terminal.find(r"│> (\S+ \S+)")[1]
    terminal.until(lambda: count(terminal, "following") > first, "more rows")
    terminal.gone(selected)
    terminal.send("F").see("rows, complete").gone("following")
    terminal.send("?").see("Keys in Explore").send(" ").see("show new rows as they are written")


def test_a_command_follows_until_esc(start):
    terminal = start("demo:even").see("300 regions")
    terminal.send(":scan --prefix 17 --written 1s --follow\r")
    first = count(terminal, "following")
    terminal.until(lambda: count(terminal, "following") > first, "more rows")
    terminal.send("\x1b").see("no longer following")


def test_without_a_query_the_key_says_what_it_needs(start):
    start("demo").see("300 regions").send("F").see("Type a query first")

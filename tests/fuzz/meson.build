targets = ['calls', 'detect', 'key', 'keys', 'lesson', 'line', 'meta', 'profile', 'query']
targets += ['records', 'reply', 'resume', 'scheme', 'snapshot']
# The linker cannot replace a call that has been inlined.
if not get_option('b_lto')
  targets += 'metrics'
endif

# Without libFuzzer, each target is linked to a program that replays files.
foreach name : targets
  executable(
    name,
    name + '.c',
    get_option('fuzzers') ? [] : 'replay.c',
    link_args: [
      get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
      name == 'metrics' ? '-Wl,--wrap=http_run' : [],
    ],
    dependencies: [tui, tui_dependencies, thrift],
  )
endforeach

# Without libFuzzer, each target is linked to a program that replays files.
foreach name : ['calls', 'detect', 'key', 'lesson', 'query', 'records', 'reply', 'scheme', 'snapshot']
  executable(
    name,
    name + '.c',
    get_option('fuzzers') ? [] : 'replay.c',
    link_args: get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
    dependencies: [net, thrift],
  )
endforeach

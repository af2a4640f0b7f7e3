# ZooKeeper's library is loaded when first needed; net/rpc/zookeeper.h says why.
cc.has_header('zookeeper/zookeeper.h', required: true)

protobuf_c = linked['libprotobuf-c']
code = custom_target(
  input: 'hbase.proto',
  output: ['hbase.pb-c.c', 'hbase.pb-c.h'],
  command: [find_program('protoc-c'), '-I@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)
hbase_messages = declare_dependency(
  sources: code[1],
  link_with: static_library('hbase_messages', code, c_args: '-w', dependencies: [gio, protobuf_c]),
  dependencies: protobuf_c,
)

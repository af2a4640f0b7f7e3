schemes = import('gnome').compile_resources(
  'schemes_resource',
  'schemes/schemes.gresource.xml',
  source_dir: 'schemes',
  c_name: 'schemes',
)

# Generated code is not held to our warnings.
schemes_library = static_library('schemes', schemes, c_args: '-w', dependencies: gio)

xxhash = dependency('libxxhash')

keys_library = static_library(
  'keys',
  schemes[1],
  'analysis/anatomy.c',
  'analysis/fit.c',
  'analysis/generator.c',
  'analysis/ledger.c',
  'analysis/ranking.c',
  'analysis/standings.c',
  'bytes.c',
  'calendar.c',
  'catalog.c',
  'error.c',
  'escape.c',
  'figure.c',
  'language/arithmetic.c',
  'language/decode.c',
  'language/derivation.c',
  'language/encode.c',
  'language/evaluate.c',
  'language/expr.c',
  'language/functions.c',
  'language/hashes.c',
  'language/index.c',
  'language/match.c',
  'language/parser.c',
  'language/pattern.c',
  'language/pieces.c',
  'language/plan.c',
  'language/scheme.c',
  'language/shape.c',
  'language/sieve.c',
  'language/statements.c',
  'language/text.c',
  'language/value.c',
  'mask.c',
  'query/period.c',
  'query/query.c',
  'query/spelling.c',
  'query/typed.c',
  'row.c',
  include_directories: root,
  link_with: schemes_library,
  dependencies: [gio, libm, xxhash, dependency('libmurmurhash'), dependency('zlib')],
)

keys = declare_dependency(link_with: keys_library, include_directories: root, dependencies: [gio, libm])

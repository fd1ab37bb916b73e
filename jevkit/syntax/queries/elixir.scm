(call target: (identifier) @_word (arguments . (alias) @name) (#any-of? @_word "defmodule" "defprotocol" "defimpl")) @definition.class
(call
  target: (identifier) @_word
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])
  (#any-of? @_word "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")) @definition.function
(unary_operator operator: "@" operand: (call target: (identifier) @ignore))
(call
  target: (identifier) @name
  (#not-any-of? @name "def" "defp" "defmacro" "defmacrop" "defmodule" "if" "unless" "case" "cond" "for" "with")) @call
(call target: (dot left: (_) @object right: (identifier) @name)) @call
(binary_operator operator: "|>" right: (identifier) @name @call)
(binary_operator left: (identifier) @name operator: "/" right: (integer)) @call
(alias) @use

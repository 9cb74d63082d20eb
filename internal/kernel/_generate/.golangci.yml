version: "2"
linters:
  default: standard
  settings:
    staticcheck:
      # avo programs read as assembly only with its packages dot-imported.
      dot-import-whitelist:
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
        - github.com/mmcloughlin/avo/reg

#compdef bench
# `bench __complete` knows the command line; see bench/cli/completion.hpp.
local line files found=1
local -a candidates
for line in ${(f)"$(command bench __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
  if [[ $line == :files ]]; then
    files=1
  else
    candidates+=("${${line/$'\t'/:}%:}")
  fi
done
_describe bench candidates && found=0
if [[ -n $files ]]; then
  compset -P '--*='
  _files && found=0
fi
return found

# `bench __complete` knows the command line; see bench/cli/completion.hpp.
function __assay_bench
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    for line in (command bench __complete $words[2..] "$current" 2>/dev/null)
        if test "$line" = :files
            set -l parts (string match -r -- '^(--[^=]*=|)(.*)' "$current")
            printf '%s\n' "$parts[2]"(__fish_complete_path "$parts[3]")
        else
            printf '%s\n' $line
        end
    end
end
complete --command bench --no-files --arguments '(__assay_bench)'

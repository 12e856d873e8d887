# Prints a command line after one press of Tab. Usage: zsh -f complete.zsh FOLDER LINE
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; handrail() { print \"got[\$*]\"; }"
zpty -w shell "$2"$'\t'
zpty -r shell output '*got\[[a-z-]*\]*'
print -r -- "${output##*got}"
zpty -d shell

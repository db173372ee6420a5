# One header as Markdown. Blank lines divide it into entries: a comment, then a declaration.

function print_comment(    i, line, in_code) {
	print ""
	for (i = 1; i <= comment_lines; i++) {
		line = comment[i]
		if (line != "" && in_code != (line ~ /^\t/)) {
			in_code = !in_code
			print in_code ? "```c" : "```\n"
		}
		if (in_code) {
			sub(/^\t/, "", line)
			if (line == "" && comment[i + 1] !~ /^\t/)
				continue
		} else {
			gsub(/[*<]/, "\\\\&", line)
			gsub(/(wpool|WPOOL)_[A-Za-z_]+(\([a-z]*\))?/, "`&`", line)
			sub(/^ +/, "  ", line)
			if (match(line, /^(Threads|Ownership|Blocks): +/))
				line = "- **" substr(line, 1, index(line, ":")) "** " substr(line, RLENGTH + 1)
		}
		print line
	}
	if (in_code)
		print "```"
}

function print_entry(    name) {
	if (comment[1] !~ /^Private/) {
		if (match(code, /wpool_[a-z_]+\(/) && code !~ /^#/)
			name = substr(code, RSTART, RLENGTH - 1)
		if (match(code, /} wpool_[a-z_]+;/))
			name = substr(code, RSTART + 2, RLENGTH - 3)
		if (name)
			printf "\n### %s\n", name
		if (code)
			printf "\n```c\n%s```\n", code
		if (comment_lines)
			print_comment()
	}
	split("", comment)
	comment_lines = 0
	code = ""
}

/^#ifdef/, /^#endif/ { next }
/^#(ifndef|endif|include|define (WORKPOOL_|WPOOL_API))|_DECLS$|clang-format/ { next }
/^{/, /^}/ { next }

/^\/\*/ { in_comment = 1 }
in_comment {
	in_comment = !sub(/ ?\*\/$/, "")
	sub(/^(\/| )\* ?/, "")
	if ($0 != "" || (in_comment && comment_lines))
		comment[++comment_lines] = $0
	next
}

# A struct may have blank lines inside.
/^$/ && !in_braces { print_entry(); next }
{
	in_braces = /{$/ || (in_braces && !/^}/)
	if (sub(/^WPOOL_API /, ""))
		joining = 1
	else if (joining)
		sub(/^[ \t]+/, "\t")
	joining = joining && !/;$/
	code = code $0 "\n"
}
END { print_entry() }

# Joins the sources that standard input lists, and the headers that they include, into workpool.c and
# workpool.h in $folder. Run by scripts/amalgamate, at the top of the tree.

function fail(message) {
	print "amalgamate: " message >"/dev/stderr"
	exit 1
}

# The project's header that a line includes, or "".
function included(line,    parts) {
	if (line !~ /^#include ("|<workpool\/)/)
		return ""
	split(line, parts, /["<>]/)
	return (line ~ /^#include </ ? "include/" : "lib/") parts[2]
}

# Keeps a file's text without those lines, and lists it in order[] after what it includes.
function load(file, by,    line, status) {
	if (file in text)
		return
	text[file] = ""
	while ((status = (getline line <file)) > 0) {
		if (included(line))
			load(included(line), file)
		else if (line != "" || text[file] !~ /\n\n$/)
			text[file] = text[file] line "\n"
	}
	if (status < 0)
		fail(by " needs " file ", which cannot be read")
	close(file)
	order[++files] = file
	tokenize(text[file])
	scan(file)
}

function put(file, body, output,    guard) {
	guard = file ~ /^lib\/os\/linux\// ? "#ifdef" : file ~ /^lib\/os\/posix\// ? "#ifndef" : ""
	printf "\n/* ======== %s ======== */\n\n", file >output
	printf "%s", (guard ? guard " WP_LINUX\n" body "#endif\n" : body) >output
}

# What a private header declares is not exported. What the system's headers declare must stay visible.
function hidden(body,    push, pop) {
	push = "#pragma GCC visibility push(hidden)\n"
	pop = "#pragma GCC visibility pop\n"
	gsub(/(#include <[^\n]*\n)+/, pop "&" push, body)
	return push body pop
}

function put_notice(output,    line) {
	print "/*\n * workpool in two files, written by its scripts/amalgamate. Do not edit them." >output
	print " * Compile with `cc -std=c11 -O2 -c workpool.c`, and link with `-pthread -lm`.\n *" >output
	while ((getline line <"LICENSE") > 0)
		print (line == "" ? " *" : " * " line) >output
	close("LICENSE")
	print " */" >output
}

BEGIN { load("include/workpool/workpool.h", "the library") }
{ load($0, "the library") }

END {
	header = ENVIRON["folder"] "/workpool.h"
	source = ENVIRON["folder"] "/workpool.c"
	put_notice(header)
	put_notice(source)
	print "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif" >source
	print "#if defined(__linux__) && !defined(WP_PLAIN_POSIX)\n#define WP_LINUX\n#endif" >source
	print "#define WP_WITHOUT_LIBURCU" >source
	print "#undef WPOOL_CHECK /* which is for the program's own code */" >source
	print "/* In a source file, clang would warn of a header's inline functions. */" >source
	print "#pragma GCC diagnostic ignored \"-Wunused-function\"" >source
	print "#include \"workpool.h\"" >source
	for (n = 1; n <= files; n++)
		if (order[n] ~ /^include\//)
			put(order[n], text[order[n]], header)
		else if (order[n] !~ /\.c$/)
			put(order[n], hidden(text[order[n]]), source)
	for (n = 1; n <= files; n++)
		if (order[n] ~ /\.c$/)
			put(order[n], isolate(order[n], text[order[n]]), source)
}

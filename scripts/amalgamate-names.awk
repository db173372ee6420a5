# Finds the names that a C file defines for itself, and renames those that another file defines too.
# It reads tokens, and knows no more of C than this needs. Used by amalgamate.awk.

# Splits a text into token[1..tokens], so that joining them gives it back. code[] numbers those that
# are neither comments nor space.
function tokenize(text,    lines, count, i, rest, size, in_comment, in_directive, is_code) {
	tokens = codes = 0
	count = split(text, lines, "\n")
	for (i = 1; i < count; i++) {
		rest = lines[i]
		in_directive = in_directive || (!in_comment && rest ~ /^[ \t]*#/)
		while (rest != "") {
			is_code = 0
			if (in_comment) {
				size = index(rest, "*/")
				in_comment = !size
				size = size ? size + 1 : length(rest)
			} else if (rest ~ /^\/\*/) {
				in_comment = size = 2
			} else if (match(rest, /^([ \t]+|\/\/.*)/)) {
				size = RLENGTH
			} else {
				match(rest, /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[A-Za-z0-9_]+|->|.)/)
				size = RLENGTH
				is_code = 1
			}
			token[++tokens] = substr(rest, 1, size)
			rest = substr(rest, size + 1)
			if (is_code) {
				code[++codes] = tokens
				is_directive[codes] = in_directive
			}
		}
		token[++tokens] = "\n"
		in_directive = in_directive && lines[i] ~ /\\$/
	}
}

function word(i) {
	return i >= 1 && i <= codes ? token[code[i]] : ""
}

function is_name(i) {
	return word(i) ~ /^[A-Za-z][A-Za-z0-9_]*$/ && word(i) !~ /^(alignas|const|restrict|volatile)$/
}

# Tags have a name space of their own, which the key keeps apart.
function key(i) {
	return (word(i - 1) ~ /^(struct|union|enum)$/ ? "tag " : "") word(i)
}

function define(file, name, kind) {
	if (!((file, name) in defined))
		definers[name]++
	defined[file, name] = kind
}

# Whether a file-scope declaration declares this word: `name(`, `name[`, `name;` or `(*name)`.
function is_declarator(i, parentheses) {
	if (parentheses == 1)
		return word(i - 1) ~ /^(\*|const)$/ && word(i + 1) ~ /^[)[]$/ && opens_declarator
	return parentheses == 0 && word(i + 1) ~ /^[([=;,]$/ && word(i + 1) word(i + 2) != "(*"
}

# Fills defined[file, name] with "macro", "object" (functions too) or "other", and is_member[].
function scan(file,    i, w, depth, opened, parentheses, is_private, in_initializer) {
	split("", is_member)
	for (i = 1; i <= codes; i++) {
		w = word(i)
		if (is_directive[i]) {
			if (word(i - 2) word(i - 1) == "#define")
				define(file, w, "macro")
		} else if (w == "{") {
			opened[++depth] = word(i - 1) ~ /^(struct|union|enum)$/ ? word(i - 1) : word(i - 2)
			if (opened[depth] !~ /^(struct|union|enum)$/)
				opened[depth] = depth == 1 && !in_initializer ? "function" : "block"
			else if (opened[1] != "function" && key(i - 1) ~ /^tag /)
				define(file, key(i - 1), "other")
		} else if (w == "}") {
			if (opened[depth--] == "function")
				is_private = ""
		} else if (w == "(") {
			if (parentheses++ == 0)
				opens_declarator = word(i + 1) == "*"
		} else if (w == ")") {
			parentheses--
		} else if (opened[depth] == "enum") {
			if (opened[1] != "function" && is_name(i) && word(i - 1) ~ /^[{,]$/ && !parentheses)
				define(file, w, "other")
		} else if (depth > 0) {
			is_member[i] = opened[depth] ~ /^(struct|union)$/
		} else if (w == "static" || w == "typedef") {
			is_private = w == "static" ? "object" : "other"
		} else if (w ~ /^[=,;]$/ && !parentheses) {
			in_initializer = w == "="
			if (w == ";")
				is_private = ""
		} else if (is_private && !in_initializer && is_name(i) && is_declarator(i, parentheses)) {
			define(file, w, is_private)
			# A variable is always renamed, or a local one in a later file could shadow it.
			if (is_private == "object" && word(i + 1) != "(")
				definers[w] = 2
		}
	}
}

# The name that a file's definition has in the joined source.
function final_name(file, name,    suffix) {
	if (definers[name] > 1) {
		suffix = file
		gsub(/^lib\/|\.c$/, "", suffix)
		gsub(/[^A-Za-z0-9]/, "_", suffix)
		suffix = "_in_" suffix
	}
	sub(/^tag /, "", name)
	return name suffix
}

# Whether a word names a struct's member, which may come from a header and so keeps its name.
function names_a_member(file, i,    j, depth) {
	if (defined[file, key(i)] == "macro")
		return 0
	if (word(i - 1) ~ /^(\.|->)$/ || (is_member[i] && defined[file, key(i)] == "object"))
		return 1
	if (word(i - 1) != "," || word(i + 1) != ")")
		return 0
	for (j = i; j > 1 && depth >= 0; j--)
		depth += (word(j) == ")") - (word(j) == "(")
	return word(j) ~ /^(offsetof|wp_container_of|WP_SIZE_THROUGH)$/
}

# A source with its clashing names renamed and its macros undefined. All files have been scanned.
function isolate(file, text,    i, macros, result) {
	tokenize(text)
	scan(file)
	for (i = 1; i <= codes; i++) {
		if (!((file, key(i)) in defined) || names_a_member(file, i))
			continue
		token[code[i]] = final_name(file, key(i))
		if (word(i - 2) word(i - 1) == "#define")
			macros = macros "#undef " word(i) "\n"
	}
	for (i = 1; i <= tokens; i++)
		result = result token[i]
	return result macros
}

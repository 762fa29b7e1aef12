# Functions for every awk program here. Plain POSIX awk; users' text comes from files or ENVIRON.
BEGIN { FS = OFS = "\t"; CONVFMT = OFMT = "%.15g" }

function starts(text, prefix) {
    return substr(text, 1, length(prefix)) == prefix
}

# Who can read both of two things. Each is "READERS<tab>CLOSER", as in list_files. Two different
# groups leave only the owner.
function fewer_readers(one, other) {
    if (one ~ /^all/ || other ~ /^all/)
        return one ~ /^all/ ? other : one
    if (one ~ /^owner/ || other !~ /^owner/ && one + 0 == other + 0)
        return one
    sub(/^[0-9]+/, "owner", other)
    return other
}

# tag("machine=n1 commit=a1b2", "commit") is "a1b2".
function tag(tags, key) {
    return match(" " tags, " " key "=[^ ]*") ? substr(tags, RSTART + length(key) + 1, RLENGTH - length(key) - 2) : ""
}

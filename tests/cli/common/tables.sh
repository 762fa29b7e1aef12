# shellcheck shell=bash
# Tables as people save them, and tables that are broken.
printf 'lane,name,start_us,dur_us\na,gemm,1000.5,1234.25\nb,"x, ""y""",2000,1234\n' >t.csv
sum() { flopsum --by lane,name --format csv --columns lane,name,events,time_s "$@"; }
prints $'lane,name,events,time_s\na,gemm,1,0.00123425\nb,"x, ""y""",1,0.001234' 'sum t.csv'

saved() { printf '%b' "$1" >saved.csv && same 'sum t.csv' 'sum saved.csv'; }
saved 'lane;name;start_us;dur_us\na;gemm;1.000,5;1.234,25\nb;"x, ""y""";2.000;1.234\n'
saved 'lane,name,start_us,dur_us\na,gemm,"1,000.5","1,234.25"\nb,"x, ""y""","2,000","1,234"'
saved '\xef\xbb\xbfLANE\tName\tStart (us)\tDurUs\r\na\tgemm\t1000,5\t1 234,25\r\n\r\nb\tx, "y"\t2000\t1234\r\n'
saved 'My run,,,\n,,,\n"lane","name","start_us","dur_us"\n"a","gemm","1000.5","1234.25"\n,,,\nb, "x, ""y""" , 2000 ,1234\n'
saved 'lane,name,start_us,dur_us,\ra,gemm,1000.5,1234.25,\rb,"x, ""y""",2000,1234,\r'
saved 'lane,name,start_us,dur_us\na,gemm,1000.5,1234.25\n# next\ndur_ms;start_ms;name;lane\n1,2340;2;"x, ""y""";b\n'
saved '"lane"," name"," start_us"," dur_us"\na,gemm," 1000.5"," 1234.25"\nb,"x, ""y"""," 2000"," 1234"\n'
fence=$'\x60\x60\x60'
saved "${fence}csv\n$(<t.csv)\n$fence\n"
saved '# Run\n\n| lane | name | start_us | dur_us |\n|:--|---|--:|--:|\n| a | **gemm** | 1000,5 | 1234,25 |\n|b|x, "y"|2000|1234|\n\nThat is all.\n'
printf '%s\n' lane,name,start_ns,end_ns 'a,f(double**|<T>& x_ [\n]),1,2' >odd.csv
same 'sum odd.csv' 'svgtrace --format markdown odd.csv | sum'
same 'sum t.csv' 'LC_ALL=de_DE.UTF-8 sum t.csv'
same 'sum t.csv t.csv' 'cat t.csv t.csv | sum'
same 'sum t.csv t.csv' '(gzip <t.csv; gzip <t.csv) | sum'

broken() { printf '%b' "$2" >bad.csv && fails 2 "$1" 'sum bad.csv'; }
header='lane,name,start_us,dur_us\n'
broken "bad.csv:2: dur_us is '1,234', which is ambiguous" "${header}a,b,1,\"1,234\"\n"
broken "bad.csv:2: dur_us is '1.234', which is ambiguous" 'lane;name;start_us;dur_us\na;b;1;1.234\n'
broken "bad.csv:3: start_us is 'soon', which is not a number" "${header}a,b,1,2\na,b,soon,2\n"
broken 'bad.csv:2: the row has 5 cells, but the header on line 1 has 4' "${header}a,b,1,2,3\n"
broken 'bad.csv:2: the row has 3 cells' 'lane,start_us,dur_us,name,\na,1,2,\n'
broken 'bad.csv:3: the row has 3 cells' 'lane,start_us,dur_us,name\na,1,2,b,\na,1,2,\n'
broken 'bad.csv:4: a second table starts here' "${header}a,b,1,2\n\nhost,os,arch,cores\nn1,linux,arm,8\n"
broken 'bad.csv:3: a second table starts here' "${header}a,b,1,2\nhost,os,gb,cores\nn1,linux,64,8\n"
broken 'bad.csv:5: a second table starts here' '|lane|start_us|dur_us|\n|-|-|-|\n|a|1|2|\n\n|x|y|z|\n|-|-|-|\n|a|1|2|\n'
broken 'bad.csv:2: the last row is incomplete' "${header}a,b,1"
broken 'bad.csv:2: a quote is never closed' "${header}a,\"b,1,2\n"
broken 'bad.csv:2: there are rows above the header' "a,b,1,2\n${header}"
broken 'bad.csv:3: holds loops, which cannot be added to events' "${header}a,b,1,2\nfunction,coverage_pct\nf,1\n"
broken 'bad.csv: unknown format' 'file,column,rows,sum\na.html,coverage_pct,2,53.34\n'
broken 'bad.csv: unknown format' '# Notes\nKeep \x60function, coverage_pct, level\x60\nand so on.\n'
broken 'it looks like a table of host, cores, and has no' 'host,cores\nn1,8\n'
broken 'it looks like JSON' '[\n {"a": 1}]\n'
broken 'it looks like binary data' '\x7fELF\0\0'
broken 'packed with xz: pipe it in from xzcat' '\xfd7zXZ\0\0'
broken 'packed with bzip2' 'BZh91AY&SY'
broken 'packed with zstd' '\x28\xb5\x2f\xfd\x24'
broken 'is a zip file' 'PK\x03\x04\x14\0'
fails 2 'is a tar file: pipe it in from tar xOf' 'tar cz t.csv | sum'
fails 2 'is gzipped twice' 'gzip <t.csv | gzip | sum'
broken 'bad.csv: is empty' '\n'
broken 'bad.csv: is UTF-16' '\xff\xfel\0a\0'
broken 'it looks like text, and has no column such as time_us' 'Dear all,\n'
broken "'\\x1b[2J'" "${header}a,b,\033[2J,2\n"
fails 2 'stdin: the gzip stream is cut off' 'gzip <t.csv | head -c -5 | sum'
fails 2 'other data follows it' '(gzip <t.csv; cat t.csv) | sum'
fails 2 'absent.csv: No such file' 'sum absent.csv'
fails 2 '.: is a folder' 'sum .'

# A bad file adds nothing, and the others are still read.
printf '%b' "${header}a,gemm,1,2\na,b,soon,2\n" >bad.csv
same 'sum t.csv' '! sum bad.csv t.csv'

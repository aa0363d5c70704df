# Draws each row that has a goal as a bar, scaled so that all the goals lie on one line.

function escape(text) {
	gsub(/&/, "\\&amp;", text)
	gsub(/</, "\\&lt;", text)
	return text
}

BEGIN { LEFT = 470; GOAL = 240; ROW = 18; y = 30 }

/x  goal / {
	job = FILENAME
	gsub(/^.*\/|\.txt$/, "", job)
	label = $0
	sub(/^ +/, "", label)
	sub(/ +[^ ]+ \/ [^ ]+ += .*$/, "", label)
	ratio = $(NF - 3)
	goal = $(NF - 1)
	width = GOAL * ratio / goal
	if (width > 1.4 * GOAL)
		width = 1.4 * GOAL

	body = body sprintf("<text x='%d' y='%d' text-anchor='end'>%s: %s</text>\n", LEFT - 6, y + 11, job, escape(label))
	body = body sprintf("<rect x='%d' y='%d' width='%.1f' height='13' fill='%s'/>\n", LEFT, y, width,
		$NF == "met" ? "#4878a8" : "#d06030")
	body = body sprintf("<text x='%d' y='%d'>%s of %s</text>\n", LEFT + 1.4 * GOAL + 6, y + 11, ratio, goal)
	y += ROW
}

END {
	printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'", LEFT + 1.4 * GOAL + 130, y + 10
	print " font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>"
	printf "%s", body
	printf "<path d='M%d 22V%d' stroke='black'/>\n", LEFT + GOAL, y
	printf "<text x='%d' y='16' text-anchor='middle'>the goal; shorter is better</text>\n</svg>\n", LEFT + GOAL
}

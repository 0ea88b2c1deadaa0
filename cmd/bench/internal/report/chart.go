package report

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart's layout, in pixels. The plot's scale is logarithmic, from 1/reach to reach.
const (
	width, margin       = 860, 20
	figureLeft          = 200
	plotLeft, plotRight = 500, 780
	top, lineHeight     = 78, 24
	reach               = 8
)

// The chart has a background of its own, so it reads the same on a page of any colour.
const chartStyle = `text{font:13px system-ui,sans-serif;fill:#1f2328}.title{font-size:15px}.title,.strong{font-weight:600}.quiet{fill:#59636e}
.paper{fill:#fff;stroke:#d1d9e0}.grid{stroke:#d1d9e0}.mark{stroke:#1f2328;stroke-width:2}.yes{fill:#0969da}.no{fill:#d4600b}.open{fill:#818b98}
@media(prefers-color-scheme:dark){text{fill:#f0f6fc}.quiet{fill:#9198a1}.paper{fill:#0d1117;stroke:#3d444d}.grid{stroke:#3d444d}
.mark{stroke:#f0f6fc}.yes{fill:#4493f8}.no{fill:#f0883e}}`

type canvas struct{ bytes.Buffer }

// Chart draws each ratio that has a target, as SVG.
func (r Report) Chart() []byte {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.Limit == 0 || row.Ratio == 0 })
	bottom := top + lineHeight*len(rows)
	var c canvas
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n", width, bottom+margin)
	fmt.Fprintf(&c, "<title>Throwdown's ratios and their targets</title>\n<style>%s</style>\n", chartStyle)
	fmt.Fprintf(&c, `<rect class="paper" x=".5" y=".5" width="%d" height="%d" rx="6"/>`+"\n", width-1, bottom+margin-1)
	c.text("title", "start", margin, 32, "Throwdown as a multiple of its peer")
	c.text("quiet", "start", margin, 52, "Lower is better, except for capacity.")
	c.legend()
	for ratio := 1.0 / reach; ratio <= reach; ratio *= 2 {
		label := fmt.Sprintf("%gx", ratio)
		if ratio < 1 {
			label = fmt.Sprintf("1/%g", 1/ratio)
		}
		c.line("grid", place(ratio), top, place(ratio), bottom)
		c.text("quiet", "middle", place(ratio), top-8, label)
	}
	for i, row := range rows {
		y := top + lineHeight*i
		if i == 0 || rows[i-1].Workload != row.Workload {
			c.line("grid", margin, y, width-margin, y)
			c.text("strong", "start", margin, y+17, row.Workload)
		}
		c.row(row, y)
	}
	c.WriteString("</svg>\n")
	return c.Bytes()
}

func (c *canvas) legend() {
	c.bar("yes", plotLeft, plotLeft+14, 22)
	c.text("quiet", "start", plotLeft+20, 32, "met")
	c.bar("no", plotLeft+80, plotLeft+94, 22)
	c.text("quiet", "start", plotLeft+100, 32, "missed")
	c.line("mark", plotLeft+190, 19, plotLeft+190, 37)
	c.text("quiet", "start", plotLeft+200, 32, "target")
}

func (c *canvas) row(row Row, y int) {
	figure, _, _ := strings.Cut(row.Figure, ", with")
	peer, _, _ := strings.Cut(row.Peer, "-")
	c.text("", "start", figureLeft, y+17, figure+" ÷ "+peer)
	c.bar(strings.Replace(row.verdict(), notJudged, "open", 1), place(1), place(row.Ratio), y+6)
	c.line("mark", place(row.Limit), y+3, place(row.Limit), y+21)
	c.text("strong", "end", width-margin, y+17, row.ratio())
}

func place(ratio float64) int {
	share := math.Log(min(reach, max(1.0/reach, ratio))) / math.Log(reach)
	return plotLeft + int(math.Round((1+share)/2*(plotRight-plotLeft)))
}

func (c *canvas) text(class, anchor string, x, y int, text string) {
	fmt.Fprintf(c, `<text class="%s" text-anchor="%s" x="%d" y="%d">%s</text>`+"\n", class, anchor, x, y, html.EscapeString(text))
}

func (c *canvas) line(class string, x1, y1, x2, y2 int) {
	fmt.Fprintf(c, `<line class="%s" x1="%d" y1="%d" x2="%d" y2="%d"/>`+"\n", class, x1, y1, x2, y2)
}

func (c *canvas) bar(class string, from, to, y int) {
	fmt.Fprintf(c, `<rect class="%s" x="%d" y="%d" width="%d" height="12"/>`+"\n", class, min(from, to), y, max(2, to-from, from-to))
}

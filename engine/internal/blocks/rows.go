package blocks

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// The grid's size, and what it holds at first.
const (
	Width     = 10
	Height    = 20
	EmptyCell = '.'
	EmptyRow  = ".........."
)

// Empty returns a grid with nothing in it.
func Empty() (rows [Height]string) {
	for y := range rows {
		rows[y] = EmptyRow
	}
	return rows
}

// removeFull takes out the full rows, and counts them. Those above each move down whole.
func removeFull(rows []string) (removed int) {
	for y := range rows {
		if !strings.ContainsRune(rows[y], EmptyCell) {
			copy(rows[1:], rows[:y])
			rows[0] = EmptyRow
			removed++
		}
	}
	return removed
}

// Format is how a game writes its rows in JSON: as an object with the keys "0" to "19".
type Format struct {
	// Game begins the errors.
	Game string
	// Cells has every byte that a row may hold.
	Cells string
}

// Marshal fails on a byte that is not a cell.
func (f Format) Marshal(rows []string) ([]byte, error) {
	out := append(make([]byte, 0, Height*len(`"19":"`+EmptyRow+`",`)), '{')
	for y, row := range rows {
		if !f.onlyCells(row) {
			return nil, f.badRow(y, row)
		}
		out = append(out, '"')
		out = strconv.AppendInt(out, int64(y), 10)
		out = append(out, `":"`...)
		out = append(out, row...)
		out = append(out, `",`...)
	}
	out[len(out)-1] = '}'
	return out, nil
}

// Unmarshal replaces the rows that data names. Unless that gives a whole grid, it fails and changes nothing.
func (f Format) Unmarshal(data []byte, into []string) error {
	var named map[string]string
	if err := json.Unmarshal(data, &named); err != nil {
		return err
	}
	rows := [Height]string(into)
	for y := range rows {
		if row, given := named[strconv.Itoa(y)]; given {
			rows[y] = row
		}
		if len(rows[y]) != Width || !f.onlyCells(rows[y]) {
			return f.badRow(y, rows[y])
		}
	}
	copy(into, rows[:])
	return nil
}

func (f Format) onlyCells(row string) bool {
	return row == EmptyRow || strings.TrimLeft(row, f.Cells) == ""
}

func (f Format) badRow(y int, row string) error {
	return fmt.Errorf("%s: row %d is %.32q, not %d cells", f.Game, y, row, Width)
}

package format

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"

	"idlewild/workloads/textfile"
)

// element is one of a descriptor, with its place.
type element struct {
	tag      string
	attrs    map[string]string
	children []*element
	file     string
	line     int

	// pattern, width and at are the checked values of attributes.
	pattern   *regexp.Regexp
	width, at int
}

func (e *element) has(attr string) bool {
	_, ok := e.attrs[attr]
	return ok
}

func (e *element) fault(remedy, problem string, args ...any) error {
	return &textfile.Error{File: e.file, Line: e.line, Problem: fmt.Sprintf(problem, args...), Remedy: remedy}
}

func readXML(file string, r io.Reader) (*element, error) {
	const deepest = 64
	decoder := xml.NewDecoder(r)
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	open := []*element{{file: file}}
	for {
		line, _ := decoder.InputPos()
		here := &element{file: file, line: line, attrs: map[string]string{}}
		token, err := decoder.Token()
		if err != nil {
			return endOfXML(open[0], err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > deepest {
				return nil, here.fault("nest less", "elements lie more than %d deep", deepest)
			}
			if err := here.fill(token); err != nil {
				return nil, err
			}
			parent := open[len(open)-1]
			parent.children, open = append(parent.children, here), append(open, here)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if text := bytes.TrimSpace(token); len(text) > 0 {
				blank, _, _ := bytes.Cut(token, text)
				here.line += bytes.Count(blank, []byte("\n"))
				return nil, here.fault("remove it, or make it a comment", "the text %.30q has no meaning in a descriptor", text)
			}
		}
	}
}

func (e *element) fill(start xml.StartElement) error {
	e.tag = start.Name.Local
	for _, attr := range start.Attr {
		if attr.Name.Space != "" || attr.Name.Local == "xmlns" {
			continue
		}
		if e.has(attr.Name.Local) {
			return e.fault("keep one", "<%s> has %s twice", e.tag, attr.Name.Local)
		}
		e.attrs[attr.Name.Local] = attr.Value
	}
	return nil
}

func endOfXML(document *element, err error) (*element, error) {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		document.line = syntax.Line
		return nil, document.fault("correct the XML, in which < is written &lt; and & is written &amp;", "%s", syntax.Msg)
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", document.file, err)
	}
	if len(document.children) != 1 {
		return nil, document.fault("write one <format>", "there are %d outermost elements", len(document.children))
	}
	return document.children[0], nil
}

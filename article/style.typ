// The look of the article. regretlab.pipeline.report.typesetting calls the functions defined here.
#let navy = rgb("#12305c")
#let inks = (
  "supported": rgb("#0c5132"), "stands": rgb("#0c5132"),
  "contradicted": rgb("#8a2a00"), "false": rgb("#8a2a00"),
  "vacuous": rgb("#4c2f7d"), "misprint": rgb("#4c2f7d"),
  "inconclusive": rgb("#654f00"), "unproved": rgb("#654f00"),
  "not in our sources": rgb("#3c424d"), "none": rgb("#3c424d"),
)

#set document(title: "A replication of Cao & Gao and of Chen, Miao & Wang", author: "The regretlab developers")
#set page(paper: "a4", margin: (x: 2cm, top: 1.7cm, bottom: 1.9cm), numbering: "1")
#set text(font: ("Libertinus Serif", "DejaVu Serif", "DejaVu Sans", "New Computer Modern Math"), size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.55em, spacing: 0.85em)
#set super(typographic: false, size: 0.72em)
#set sub(typographic: false, size: 0.72em)
#show link: set text(fill: navy)
#show heading: set text(fill: navy, hyphenate: false)
#show heading: set par(justify: false)
#show heading.where(depth: 1): set text(size: 14.5pt)
#show heading.where(depth: 2): set text(size: 12pt)
#show heading.where(depth: 3): set text(size: 10.5pt)

#set table(stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { 0.3pt + luma(200) }), inset: (x: 3.5pt, y: 3pt))
#show table: set text(size: 8.5pt, hyphenate: false)
#show table: set par(justify: false, leading: 0.4em)
#set table.cell(breakable: false)
#show table.cell.where(y: 0): set text(weight: "bold")
#show table: it => {
  show strong: word => text(fill: inks.at(word.body.at("text", default: ""), default: black), word)
  it
}

#let band(columns, body) = table.cell(colspan: columns, fill: luma(240), body)
#let abstract(body) = block(above: 1.2em, text(size: 10pt, { set par(leading: 0.48em, spacing: 0.75em); body }))
#let caption(body) = block(sticky: true, above: 1.2em, below: 0.5em, text(size: 9pt, body))
#let plate(file, body) = block(breakable: false, sticky: true, above: 1.2em, {
  align(center, image("/" + file, width: 80%))
  text(size: 9pt, body)
})

#let appendices(body) = {
  let numbers = counter("appendix")
  set text(size: 10pt)
  show heading.where(depth: 1): it => {
    numbers.step()
    block(above: 2em, below: 1em, sticky: true)[Appendix #context numbers.display("I"). #it.body]
  }
  pagebreak()
  body
}


// The look of a PDF. It draws the tree that pdf.py makes, whose strings are never read as markup.

#let given = json(bytes(sys.inputs.document))
#let green = rgb("#0b7a5c")
#let grey = luma(90)

#set document(title: given.title)
#set text(font: given.fonts, size: 9.5pt)
#set par(leading: 0.7em)
#set page(
  paper: "a4",
  margin: (x: 16mm, top: 18mm, bottom: 20mm),
  footer: context text(8pt, grey)[#given.footer #h(1fr) #counter(page).display("1 / 1", both: true)],
)
#show heading: set block(above: 1.5em, below: 0.9em)
#show heading.where(level: 1): set text(17pt)
#show heading.where(level: 2): set text(12.5pt, green)
#show heading.where(level: 3): set text(10.5pt)
#show link: set text(green)
#show table: set text(8pt)
#show table.cell.where(y: 0): strong

#let draw(node) = {
  if node.type == "text" { return node.text }
  if node.type == "table" {
    set table.cell(breakable: node.breakable)
    return table(
      columns: node.shares.map(share => if share == 0 { auto } else { share * 1fr }),
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + grey } else { 0.4pt + luma(205) }),
      inset: (x: 4pt, y: 5pt),
      table.header(..node.rows.first().map(draw)),
      ..node.rows.slice(1).flatten().map(draw),
    )
  }
  let parts = node.children.map(draw)
  let body = [#parts.join()]
  if node.type == "heading" { heading(level: node.level, body) }
  else if node.type == "paragraph" { body + parbreak() }
  else if node.type == "bullet_list" { list(spacing: 0.85em, ..parts) }
  else if node.type == "ordered_list" { enum(spacing: 0.85em, ..parts) }
  else if node.type == "blockquote" { block(width: 100%, inset: 8pt, radius: 3pt, fill: rgb("#fff3d6"), body) }
  else if node.type == "strong" { strong(body) }
  else if node.type == "em" { emph(body) }
  else if node.type == "link" and node.url != none { link(node.url, underline(offset: 2pt, stroke: 0.3pt, body)) }
  else { body }
}

#draw(given.body)

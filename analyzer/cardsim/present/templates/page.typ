// Every word of the document comes from `data`, as a string. Typst never reads a string as markup.
#let data = json(bytes(sys.inputs.document))
#let (ink, faint, rule, wash, accent) = ("#1c2128", "#59636e", "#d8dee4", "#f3f6f9", "#0072b2").map(rgb)
#let margin = 18mm

// No date, so that the same findings make the same file.
#set document(title: data.title, date: none)
#set page(paper: "a4", margin: margin, footer: context {
  set text(7.5pt, faint)
  grid(
    columns: (1fr, auto),
    gutter: 1em,
    [#data.title · cardsim #data.version],
    [Page #counter(page).display("1 of 1", both: true)],
  )
})
#set text(9pt, ink, font: "DejaVu Sans", lang: "en", region: "gb", ligatures: false)
#set par(leading: .6em, spacing: 1.1em)
#set list(spacing: .9em)
#show heading: set block(above: 1.7em, below: .9em)
#show heading: set text(10.5pt)
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 1): it => block(width: 100%, stroke: (bottom: .5pt + rule), inset: (bottom: .4em), sticky: true, it)

// A line may break within a long word, such as a file's name, but not beside a ±.
#let breakable(words) = {
  show regex("\S{" + str(data.longest-word + 1) + ",}"): it => it.text.clusters().map(box).join()
  words
}
#let prose(words) = breakable(words.replace(" ± ", "\u{a0}±\u{a0}"))

#let paragraph(part) = if part.verbatim {
  block(width: 100%, fill: wash, inset: .8em, text(8pt, font: "DejaVu Sans Mono", breakable(part.text)))
} else if part.strong {
  block(width: 100%, fill: wash, inset: .8em, stroke: (left: 3pt + accent), sticky: true, text(10pt, strong(prose(part.text))))
} else {
  par(if part.aside { text(8pt, faint, prose(part.text)) } else { prose(part.text) })
}

// A table stays in one piece unless that would leave much of a page empty.
#let in-one-piece(body) = layout(room => {
  block(breakable: measure(body, width: room.width).height > .55 * page.height, body)
})

#let listing(part) = in-one-piece({
  set text(8.5pt)
  if part.title != "" { block(sticky: true, below: .5em, strong(prose(part.title))) }
  table(
    columns: part.columns.len(),
    align: (x, y) => (if part.right.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    stroke: (x: none, top: none, bottom: .4pt + rule),
    inset: (x: .55em, y: .45em),
    ..if part.columns.any(head => head != "") { (table.header(..part.columns.map(head => text(faint, breakable(head)))),) },
    ..part.rows.flatten().map(cell => table.cell(breakable: false, breakable(cell))),
  )
})

// A tall plot is scaled down to the page.
#let plot(part) = layout(room => {
  let picture = image.with(bytes(part.svg), format: "svg", alt: part.title)
  let tallest = page.height - 2 * margin - 4em.to-absolute()
  if measure(picture(width: room.width)).height > tallest { picture(height: tallest) } else { picture(width: 100%) }
})

// A sheet is drawn for the whole of an A4 page, so it reaches into the margins.
#let sheet(svg) = block(width: 100%, height: 100%, place(center + horizon, image(bytes(svg), format: "svg", width: 198mm)))

#if data.cover != none { sheet(data.cover) }
#block(text(18pt, strong(prose(data.title))))
#if data.details != "" { par(text(faint, prose(data.details))) }

#for (number, part) in data.parts.enumerate() {
  if part.kind == "Heading" {
    heading(level: part.level, prose(part.text))
  } else if part.kind == "Text" {
    paragraph(part)
  } else if part.kind == "Bullets" {
    list(..part.items.map(prose))
  } else if part.kind == "Listing" {
    listing(part)
  } else if part.kind == "Plot" {
    plot(part)
  } else {
    // It floats to the next page, and the text runs on around it.
    let name = label("sheet-" + str(number))
    par(context link(name)[The chart is on page #locate(name).page(), to print by itself.])
    place(top, float: true, clearance: 0pt, [#sheet(part.svg) #name])
  }
}

/** For a report that is a page of its own. A page that embeds one sets these colours itself. */
export const PAGE_STYLE = `
:root { color-scheme: light; --ink: #1a1a1a; --muted: #5f6368; --rule: #d9dbde; --accent: #0072b2; --tint: #f3f8fb; --warm: #fdf8ec; }
body { margin: 0 auto; max-width: 54rem; padding: 3rem 1.5rem; background: #fff; color: var(--ink);
  font: 1rem/1.55 Arial, Helvetica, Arimo, "Liberation Sans", sans-serif; overflow-wrap: anywhere; }
@media (max-width: 36rem) { body { padding: 1.5rem 1rem; } }
@page { margin: 18mm 16mm; }
@media print { html { font-size: 9.5pt; } body { max-width: none; padding: 0; } }`;

export const STYLE = `
* { box-sizing: border-box; }
.title { margin: .2rem 0 1.25rem; font-size: 1.85rem; line-height: 1.2; letter-spacing: -.01em; }
.heading { margin: 2.75rem 0 1rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule); font-size: 1.2rem; }
.subheading { margin: 1.5rem 0 .5rem; font-size: 1rem; }
p { margin: .7rem 0; }
a { color: var(--accent); }
.origin, .aside { margin: 0; color: var(--muted); font-size: .85rem; }
.answer { margin-bottom: .75rem; padding: .5rem 1.25rem; border-left: 4px solid var(--accent); background: var(--tint); font-size: 1.08rem; }
.warnings { padding: .25rem 1rem .25rem 2rem; border-left: 4px solid #e69f00; background: var(--warm); }
.warnings li { margin: .5rem 0; }
figure { margin: 1.75rem 0; }
figcaption { margin: .6rem 0; color: var(--muted); font-size: .875rem; line-height: 1.45; }
figcaption b { color: var(--ink); }
.scroll { overflow-x: auto; }
svg { display: block; margin: 0 auto; width: min(100%, var(--share) * 51rem); height: auto; }
.for-phone { display: none; }
table { width: 100%; border-collapse: collapse; border-block: 1.5px solid var(--ink); font-size: .85rem; line-height: 1.35;
  font-variant-numeric: tabular-nums; overflow-wrap: normal; }
table.few { width: auto; min-width: 60%; }
th, td { padding: .32rem .5rem; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid var(--ink); vertical-align: bottom; }
td { white-space: nowrap; }
td.long { min-width: 15rem; white-space: normal; overflow-wrap: anywhere; }
tbody tr + tr td { border-top: 1px solid var(--rule); }
.number { text-align: right; }
.number + :not(.number) { padding-left: 1rem; }
.references p { padding-left: 1.5rem; font-size: .875rem; text-indent: -1.5rem; }
dl { margin: 0; columns: 2 20rem; column-gap: 2.5rem; font-size: .85rem; }
dl div { display: grid; grid-template-columns: 11.5rem 1fr; padding: .15rem 0; break-inside: avoid; }
dt { color: var(--muted); }
dd { margin: 0; }
@media (max-width: 36rem) { .title { font-size: 1.45rem; } .answer { padding-inline: .9rem; font-size: 1rem; } }
@media screen and (max-width: 36rem) {
  .for-page { display: none; }
  .for-phone { display: block; }
  .for-phone svg { width: min(100%, 26rem); }
  .scroll svg { min-width: calc(var(--share) * 38rem); }
}
@media print {
  .heading { margin-top: 1.75rem; }
  .heading, .subheading, .table figcaption { break-after: avoid; }
  .picture, .table.short, tr { break-inside: avoid; }
  p { orphans: 3; widows: 3; }
  .scroll { overflow: visible; }
  svg { max-height: 15.5cm; }
  th, td { padding-inline: .3rem; }
  table.wide, table.widest { font-size: .75rem; }
  table.widest td { white-space: normal; }
  td.long { min-width: 6rem; }
  a { color: inherit; text-decoration: none; }
}
`;

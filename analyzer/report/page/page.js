// Shows the report that html.c puts in the page. Its texts only ever become text nodes.
const report = JSON.parse(document.querySelector("#report").textContent);
const find = (selector, parent = document) => parent.querySelector(selector);

const LEVELS = ["error", "warning", "note"];
const PAGE_SIZE = 100;
const CHART_SIZE = 15;
const OPEN_USES = 6;
const ORIGINS = { old: "old version", unknown: "not in the code", external: "external" };

// `name` is a tag and its classes, as in "span.badge.error". Strings among the children are text.
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

const number = (value) => value.toLocaleString("en");
const badge = (tone, text = tone) => make(`span.badge.${tone}`, text);
const alternate = (parts, name) => parts.map((part, index) => (index % 2 ? make(name, part) : part));
const prose = (text) => alternate(text.split(/`([^`]+)`/), "code");
const template = (key) => make("code", alternate(key.split(/((?<!\{)\{[^{}]+\})/), "span.hole"));
const placeText = (place) => (place.file ? `${place.file}:${place.line}` : "");

function bytesText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

function site(place) {
  return make("span", make("code", placeText(place)), place.function && make("span.quiet", ` ${place.function}`));
}

function rowHeading(...children) {
  return Object.assign(make("th", ...children), { scope: "row" });
}

// Fills a `.listing` with the items that the search and its filters let through, a page at a time.
// A filter is a select's id, and the values that an item has for it.
function showListing(selector, items, { noun, render, words, filters = {}, pageSize = PAGE_SIZE }) {
  const root = find(selector);
  const status = make("p.quiet");
  const more = make("button", "Show more");
  const texts = items.map((item) => words(item).flat().join("\n").toLowerCase());
  status.setAttribute("role", "status");
  root.append(make("footer", status, more));
  let matching = [];

  function extend() {
    const list = find(".items", root);
    const shown = list.childElementCount;
    list.append(...matching.slice(shown, Math.max(shown * 2, pageSize)).map(render));
    more.hidden = list.childElementCount === matching.length;
    status.textContent = items.length
      ? `Showing ${number(list.childElementCount)} of ${number(matching.length)}` +
        (matching.length < items.length ? ` that match, of ${number(items.length)}` : "")
      : `No ${noun}.`;
  }

  function refresh() {
    const terms = find("#search").value.toLowerCase().split(/\s+/);
    const chosen = Object.entries(filters)
      .map(([id, valuesOf]) => [find(id).value, valuesOf])
      .filter(([value]) => value);
    matching = items.filter(
      (item, index) =>
        terms.every((term) => texts[index].includes(term)) &&
        chosen.every(([value, valuesOf]) => valuesOf(item).includes(value)),
    );
    find(".items", root).replaceChildren();
    extend();
  }

  for (const [id, valuesOf] of Object.entries(filters)) {
    find(id).append(...[...new Set(items.flatMap(valuesOf))].sort().map((value) => new Option(value, value)));
    find(id).addEventListener("change", refresh);
  }
  for (const part of root.querySelectorAll(".filters, .scrolls")) part.hidden = !items.length;
  find("#search").addEventListener("input", refresh);
  more.addEventListener("click", extend);
  refresh();
}

function sourceLine({ line, excerpt }) {
  const before = excerpt.cut_before ? `…${excerpt.before}` : excerpt.before.trimStart();
  const code = make("code", before, make("mark", excerpt.marked), excerpt.after, excerpt.cut_after && "…");
  return make("pre", make("span.quiet", `${line}`), code);
}

function renderFinding(finding) {
  const isPrimary = (step) => step.file && ["file", "line", "column"].every((part) => step[part] === finding[part]);
  const steps = !finding.file || finding.trace.some(isPrimary) ? finding.trace : [finding, ...finding.trace];
  const renderStep = (step) =>
    make(
      isPrimary(step) ? "li.primary" : "li",
      make("p", make("span", prose(step.label ?? "")), make("code.quiet", placeText(step))),
      step.excerpt && sourceLine(step),
    );
  return make(
    `article.${finding.level}`,
    make("h3", badge(finding.level), " ", prose(finding.message)),
    make("p", make("code", finding.rule), finding.file && [" at ", site(finding)]),
    finding.key && make("p", make("span.quiet", "Key "), template(finding.key)),
    steps.length && make("ol", steps.map(renderStep)),
    finding.consequence && make("p", prose(finding.consequence)),
    finding.help && make("p", make("strong", "Help: "), prose(finding.help)),
  );
}

function showFindings() {
  const byLevel = (a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);
  showListing("#findings", [...report.findings].sort(byLevel), {
    noun: "findings",
    render: renderFinding,
    words: (each) => [each.rule, each.message, each.key, each.function, [each, ...each.trace].map(placeText)],
    filters: { "#level": (each) => [each.level], "#rule": (each) => [each.rule] },
  });
}

function renderUses(family) {
  const uses = Object.entries(family.uses).flatMap(([use, sites]) =>
    sites.map((place) => make("li", make("span.quiet", use), site(place))),
  );
  if (uses.length <= OPEN_USES) return make("ul", uses);
  const counts = Object.entries(family.uses).filter(([, sites]) => sites.length);
  const summary = counts.map(([use, sites]) => `${use} ${number(sites.length)}`).join(", ");
  return make("details", make("summary", summary), make("ul", uses));
}

function renderFamily(family) {
  const cell = (values) => make("td", values.join(", ") || "–");
  const rules = new Map(family.findings.map((finding) => [finding.rule, finding.level]));
  return make(
    "tr",
    rowHeading(
      family.keys.map((key) => make("div", template(key))),
      [...rules].map(([rule, level]) => badge(level, `${level}: ${rule}`)),
    ),
    [family.backends, family.tenants, family.versions, family.ttls].map(cell),
    make("td", renderUses(family)),
  );
}

function traitsOf(family) {
  const traits = {
    "with findings": family.findings.length,
    "with no tenant": family.tenants.includes("none"),
    "with no version": family.versions.includes("none"),
    "with no expiry": family.ttls.includes("forever"),
    "with an untraced part": family.keys.some((key) => key.includes("{?}")),
  };
  return Object.keys(traits).filter((trait) => traits[trait]);
}

function showFamilies() {
  const byKey = new Map(report.families.flatMap((family) => family.keys.map((key) => [key, []])));
  for (const finding of report.findings) byKey.get(finding.key)?.push(finding);
  for (const family of report.families) family.findings = family.keys.flatMap((key) => byKey.get(key));
  showListing("#families", report.families, {
    noun: "cache operations were found",
    render: renderFamily,
    words: (family) => [
      family.keys,
      family.findings.map((finding) => finding.rule),
      Object.values(family.uses).flat().flatMap((place) => [placeText(place), place.function]),
    ],
    filters: { "#backend": (family) => family.backends, "#trait": traitsOf },
  });
}

// `full` is the share that fills the track, and `limit` one to mark on it.
function chartCells(row, tone, full, limit) {
  const along = (share) => `${full ? (100 * share) / full : 0}%`;
  const bar = make(`div.bar.${tone}`);
  const mark = limit !== undefined && make("div.limit");
  bar.style.width = along(row.share);
  if (mark) mark.style.left = along(limit);
  return [
    make("td", make("div.share", make("div.track", bar, mark), `${row.share.toFixed(1)}%`)),
    make("td", bytesText(row.bytes)),
    make("td", number(row.keys)),
  ];
}

function showMemory(audit) {
  const limit = report.tenant_limit < 100 ? report.tenant_limit : undefined;
  const familyRow = (row) =>
    make(
      "tr",
      rowHeading(
        make("div", template(row.name)),
        row.origin in ORIGINS && badge(row.origin, ORIGINS[row.origin]),
        make("code.quiet", placeText(row)),
        row.example && make("div.quiet", "such as ", make("code", row.example)),
      ),
      chartCells(row, row.origin, audit.families[0].share),
      make("td", number(row.no_expiry)),
    );
  const tenantRow = (row) =>
    make(
      "tr",
      rowHeading(make("code", row.name), row.share > limit && [" ", badge("error", "over the limit")]),
      chartCells(row, row.share > limit ? "error" : "code", Math.max(audit.tenants[0].share, limit ?? 0), limit),
    );
  const chart = { words: (row) => [row.name, placeText(row), row.function], pageSize: CHART_SIZE };
  showListing("#by-family", audit.families, { ...chart, noun: "keys", render: familyRow });
  showListing("#by-tenant", audit.tenants, { ...chart, noun: "key names a tenant", render: tenantRow });

  find("#servers").append(
    `Read from ${audit.servers.join(", ")}.`,
    audit.sample < 100 ? ` The figures are of a ${audit.sample}% sample.` : "",
  );
  if (audit.tenant_count > audit.tenants.length)
    find("#limit").append(`The largest ${audit.tenants.length} of ${number(audit.tenant_count)} tenants. `);
  if (limit !== undefined) find("#limit").append(`The dashed line is the limit of ${limit}%.`);
}

function showHeader() {
  const { summary, audit } = report;
  const total = (label, value, tone = "plain") => make(`div.${tone}`, make("dt", label), make("dd", value));
  const levelTotal = (level) => {
    const count = summary[`${level}s`];
    return total(`${level[0].toUpperCase()}${level.slice(1)}s`, number(count), count ? level : "plain");
  };
  document.title = find("h1").textContent = `keylint ${report.command}: ${report.project}`;
  find("#totals").append(
    ...(report.command === "keys" ? [] : LEVELS.map(levelTotal)),
    ...(audit ? [total("Live keys", number(audit.keys)), total("Memory", bytesText(audit.bytes))] : []),
    ...(audit?.verified ? [total("Different", `${audit.differing} of ${audit.verified} verified`)] : []),
    total("Families", number(report.families.length)),
    total("Operations traced", `${number(summary.traced)} of ${number(summary.operations)}`),
    total("Files", number(summary.files)),
  );
  find("#notices").append(...report.notices.map(({ level, text }) => make("li", badge(level), " ", prose(text))));
  find("body > footer").append(`keylint ${report.keylint}`);
}

showHeader();
showFamilies();
// `keys` judges nothing, so its page must not say that there are no findings.
if (report.command !== "keys" || report.findings.length) showFindings();
else find("#findings").remove();
if (report.audit) showMemory(report.audit);
else find("#memory").remove();
for (const section of document.querySelectorAll("section"))
  find("nav").append(Object.assign(make("a", find("h2", section).textContent), { href: `#${section.id}` }));
find("#blocked").remove();
find("main").hidden = false;

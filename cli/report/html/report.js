// The filter. It only moves rows that the page already has, so no text is ever read as markup.
const list = document.getElementById("failures");
const input = document.getElementById("filter");
const chosen = {cause: null, page: null};
let failures;

function readFailures() {
    const more = document.getElementById("more");
    return [...list.rows, ...(more ? more.content.children : [])].map(row => {
        const cells = Array.from(row.cells, cell => cell.textContent);
        const cause = row.dataset.cause;
        return {row, cause, page: cells[0], text: [...cells, cause].join(" ").toLowerCase()};
    });
}

function show() {
    failures ??= readFailures();
    const words = input.value.toLowerCase().split(/\s+/);
    const isChosen = each => ["cause", "page"].every(kind => !chosen[kind] || chosen[kind].textContent === each[kind]);
    const matches = failures.filter(each => isChosen(each) && words.every(word => each.text.includes(word)));
    const shown = matches.slice(0, list.dataset.limit);
    list.replaceChildren(...shown.map(each => each.row));
    document.getElementById("shown").textContent =
        `${matches.length.toLocaleString("en")} of ${failures.length.toLocaleString("en")} match` +
        (shown.length < matches.length ? `; these are the first ${shown.length}.` : ".");
}

if (list) {
    input.hidden = false;
    input.oninput = show;
    for (const kind of ["cause", "page"])
        for (const button of document.querySelectorAll(`#by-${kind} button`))
            button.onclick = () => {
                chosen[kind]?.setAttribute("aria-pressed", false);
                chosen[kind] = chosen[kind] === button ? null : button;
                chosen[kind]?.setAttribute("aria-pressed", true);
                show();
            };
}

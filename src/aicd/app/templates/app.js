for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copies);
    source.select();
    await navigator.clipboard.writeText(source.value);
    button.textContent = "Copied";
    document.getElementById("reply").focus();
  });
}

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("dragenter", () => input.classList.add("over"));
  for (const event of ["dragleave", "drop"]) input.addEventListener(event, () => input.classList.remove("over"));
}

// A large upload takes a while, and a second click would send it twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.dataset.sent || (form.dataset.asks && !confirm(form.dataset.asks))) return event.preventDefault();
  form.dataset.sent = "yes";
  if (form.enctype === "multipart/form-data") event.submitter.textContent = "Uploading…";
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

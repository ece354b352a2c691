@import dev.warren.store.HeldDeadLetters.DeadLetterDetails
@param PageContext context
@param DeadLetterDetails details
@param BodyView body
@param boolean edited
<section id="body" class="card">
  <header>
    <h2>Body <small>${Formats.size(body.size())}</small></h2>
    <div class="row">
      @if(details.editedSize() != null)
        <nav class="switch" aria-label="Version">
          <a href="${context.here("original", "")}" aria-current="${edited ? "true" : null}">Edited</a>
          <a href="${context.here("original", "true")}" aria-current="${edited ? null : "true"}">Original</a>
        </nav>
      @endif
      <nav class="switch" aria-label="Format">
        @for(String format : body.formats())
          <a href="${context.here("format", format)}" aria-current="${format.equals(body.format()) ? "true" : null}">${format.equals("json") ? "JSON" : Formats.capital(format)}</a>
        @endfor
      </nav>
      <a class="button small" href="${Link.to("/dead-letter/body", "id", details.letter().id(), "edited", edited ? "true" : "")}">Download</a>
    </div>
  </header>
  <%-- HTML drops the first line break in a pre, so there is one to spare. --%>
  <pre class="${body.format().equals("hex") ? "lines" : ""}" tabindex="0" aria-label="Body">${"\n" + body.text()}</pre>
  @if(body.cut())
    <footer class="tint warn">Cut short: these are the first ${Formats.size(body.shown())} of ${Formats.size(body.size())}. The download is whole.</footer>
  @endif
</section>

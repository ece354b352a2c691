@import dev.warren.store.Page
@param PageContext context
@param Page<?> page
@if(page.next() != null || !context.text("cursor").isEmpty())
  <footer>
    <small>${Formats.number(page.items().size())} of ${Formats.number(page.total())} on this page</small>
    <nav class="row" aria-label="More rows">
      @if(!context.text("cursor").isEmpty())<a class="button small" href="${context.here("cursor", "")}">First page</a>@endif
      @if(page.next() != null)<a class="button small" href="${context.here("cursor", page.next())}">Next page</a>@endif
    </nav>
  </footer>
@endif

@import dev.warren.operations.Page
@param Visit visit
@param Page<?> page
@if(page.next() != null || !visit.text("cursor").isEmpty())
  <footer>
    <small>${Show.number(page.items().size())} of ${Show.number(page.total())} on this page</small>
    <nav class="row" aria-label="More rows">
      @if(!visit.text("cursor").isEmpty())<a class="button small" href="${visit.here("cursor", "")}">First page</a>@endif
      @if(page.next() != null)<a class="button small" href="${visit.here("cursor", page.next())}">Next page</a>@endif
    </nav>
  </footer>
@endif

@import dev.warren.operations.Problem
@param PageContext context
@param Problem problem
!{String title = switch (problem.status()) {
    case 403 -> "Not allowed";
    case 404 -> "Not found";
    case 409 -> "That has changed meanwhile";
    case 413 -> "Too large";
    case 500 -> "Something went wrong";
    case 503 -> "Out of reach";
    case 504 -> "Not certain yet";
    default -> "That cannot be done";
};}
!{boolean unreachable = problem.status() == 503;}
!{boolean retries = unreachable && context.onlyReads();}
@template.layout(context = context, title = title, refreshSeconds = retries ? 3 : 0, content = @`
<section id="problem" class="card">
  @template.state(kind = unreachable ? "unreachable" : "refused", title = title, content = @`
    <p data-problem>${problem.getMessage()}</p>
    <p>@if(retries)This page keeps trying, and fills in by itself. @endif<a href="${Link.ROOT}">Go to the overview</a></p>
      <button type="button" data-back data-keep hidden>Back</button>
  `)
</section>
`)

@param Visit visit
@param Refusal refusal
!{boolean unreachable = refusal.status() == 503;}
!{boolean retries = unreachable && visit.reading();}
@template.layout(visit = visit, title = refusal.title(), refreshSeconds = retries ? 3 : 0, content = @`
<section id="refusal" class="card">
  @template.state(kind = unreachable ? "unreachable" : "refused", title = refusal.title(), content = @`
    <p data-problem>${refusal.getMessage()}</p>
    <p>@if(retries)This page keeps trying, and fills in by itself. @endif<a href="${Link.ROOT}">Go to the overview</a></p>
  `)
</section>
`)

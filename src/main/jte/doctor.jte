@import dev.warren.doctor.Report
@import dev.warren.doctor.Report.*
@import java.util.*
@import java.util.stream.Collectors
@param PageContext context
@param Report report
!{var byRule = report.findings().stream().collect(Collectors.groupingBy(finding -> List.of(finding.rule(), finding.severity(), finding.risk(), finding.fix()), LinkedHashMap::new, Collectors.toList()));}
!{var byReason = report.unchecked().stream().collect(Collectors.groupingBy(Unchecked::why, LinkedHashMap::new, Collectors.mapping(Unchecked::rule, Collectors.toList())));}
@template.layout(context = context, title = "Doctor", section = "Doctor", refreshSeconds = 30, content = @`
<div id="heading" class="heading">
  <div>
    <h1>Doctor</h1>
    <p>${context.caller().readable().hasAllQueues() ? "The whole broker, other teams’ clients included" : "Your queues"}, as read @template.time(at = report.at()).</p>
  </div>
  <div class="row">
    <span class="pill ${report.findings().isEmpty() ? "quiet" : "warn"}">${Formats.count(report.findings().size(), "finding")}</span>
    <span class="pill quiet">${Formats.count(report.unchecked().size(), "rule")} not fully checked</span>
  </div>
</div>
@if(report.findings().isEmpty())
  <section id="none" class="card">
    @if(report.unchecked().isEmpty())
      @template.state(kind = "empty", title = "No findings", content = @`<p>Every rule was checked, and none is broken.</p>`)
    @else
      @template.state(kind = "no-match", title = "No findings in what could be seen", content = @`<p>That says nothing of the rules below.</p>`)
    @endif
  </section>
@endif
@for(List<Finding> findings : byRule.values())
  !{Finding first = findings.get(0);}
  <section class="card finding">
    <header><h2>${first.rule()}</h2>@template.pill(state = first.severity())</header>
    <div class="columns pad">
      <ul class="form">
        @for(Finding finding : findings)<li><span class="name">${finding.subject()}</span><p class="muted">${finding.evidence()}</p></li>@endfor
      </ul>
      <dl class="facts"><dt>Risk</dt><dd>${first.risk()}</dd><dt>Fix</dt><dd>${first.fix()}</dd></dl>
    </div>
  </section>
@endfor
@if(!byReason.isEmpty())
  <section id="unchecked" class="card">
    <header><h2>Not checked <small>unknown, which is not the same as fine</small></h2></header>
    <ul class="entries">
      @for(var reason : byReason.entrySet())
        <li>
          <div class="row">@for(String rule : reason.getValue())<span class="pill quiet">${rule}</span>@endfor</div>
          <p>${reason.getKey()}</p>
        </li>
      @endfor
    </ul>
  </section>
@endif
`)

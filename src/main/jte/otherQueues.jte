@import java.util.*
@param Map<String, Long> dead
@if(!dead.isEmpty())
  <section id="other-queues" class="card">
    <header><h2>Other queues with dead letters <small>Warren does not consume them</small></h2></header>
    <table>
      <thead><tr><th>Queue</th><th class="number">Dead</th></tr></thead>
      <tbody>
        @for(var queue : dead.entrySet())
          !{String link = Link.to("/dead-letters", "queue", queue.getKey());}
          <tr id="other-${queue.getKey()}">
            <td><a class="name" href="${link}">${queue.getKey()}</a></td>
            <td class="number">@template.count(value = queue.getValue(), tone = "bad", link = link)</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </section>
@endif

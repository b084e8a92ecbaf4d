-- The order of work. Each step is one script call, so no process can die halfway through one.
-- `schedule.py` defines the constants and `step` and `args` above this text.
--
-- A lane is a sorted set of entries, "ID HOST VERSION". An entry's score is its round: one more than that of
-- its owner's last entry, or of the round being served. So owners take turns, however much each has queued.

local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local steps = {}

local function rounds_key(lane) return LANE .. lane .. ':rounds' end
local function lease_key(id) return 'chromatell:lease:' .. id end
local function slots_key(host) return 'chromatell:host:' .. host end
local function pause_key(host) return 'chromatell:pause:' .. host end
local function parts(entry) return string.match(entry, '(%S+) (%S+) (%S+)') end
local function exists(key) return redis.call('EXISTS', key) == 1 end

local function state_of(entry)
  local id = parts(entry)
  local ticket = redis.call('GET', TICKET .. id)
  if ticket and not cjson.decode(ticket).deadline then return 'closed' end
  if exists(lease_key(id)) then return 'running' end
  for _, lane in ipairs({'user', 'feed'}) do
    if redis.call('ZSCORE', LANE .. lane, entry) and exists(JOB .. id) then return lane end
  end
  return 'lost'
end

local function remove(lane, entry)
  redis.call('ZREM', LANE .. lane, entry)
  if not exists(LANE .. lane) then redis.call('DEL', rounds_key(lane)) end
end

local function is_overfull()
  return redis.call('ZCARD', LANE .. 'user') + redis.call('ZCARD', LANE .. 'feed') > args.limit
end

local function drop_unwanted()
  if not redis.call('SET', LANE .. 'swept', '', 'NX', 'EX', 1) then return end
  for _, lane in ipairs({'user', 'feed'}) do
    for _, entry in ipairs(redis.call('ZRANGE', LANE .. lane, 0, -1)) do
      if not exists(JOB .. parts(entry)) then remove(lane, entry) end
    end
  end
end

-- The latest round is that of the owner with most in the queue.
local function shed()
  local lane = exists(LANE .. 'feed') and 'feed' or 'user'
  local entry = redis.call('ZRANGE', LANE .. lane, -1, -1)[1]
  remove(lane, entry)
  redis.call('DEL', JOB .. parts(entry))
  return entry
end

-- Open tickets and queue their jobs, unless that is done already. Gives the ids that were shed for room.
function steps.push()
  local lane, rounds, shed_ids = LANE .. args.lane, rounds_key(args.lane), {}
  for _, entry in ipairs(args.entries) do
    local state = state_of(entry)
    redis.call('SET', TICKET .. parts(entry), args.ticket, 'NX', 'EX', TICKET_SECONDS)
    if state == 'lost' or (state == 'feed' and args.lane == 'user') then
      remove('feed', entry)
      local last = redis.call('HMGET', rounds, '', args.owner)
      local round = math.max(tonumber(last[1]) or 0, tonumber(last[2]) or 0) + 1
      redis.call('ZADD', lane, round, entry)
      if is_overfull() then drop_unwanted() end
      local victim = is_overfull() and shed()
      if victim then table.insert(shed_ids, (parts(victim))) end
      if victim ~= entry then redis.call('HSET', rounds, args.owner, round) end
    end
  end
  redis.call('EXPIRE', lane, TICKET_SECONDS)
  redis.call('EXPIRE', rounds, TICKET_SECONDS)
  redis.call('PUBLISH', WORK_CHANNEL, '')
  return shed_ids
end

-- Someone still waits for these. Gives the state of each.
function steps.renew()
  local states = {}
  for index, entry in ipairs(args.entries) do
    redis.call('EXPIRE', JOB .. parts(entry), WANTED_SECONDS)
    states[index] = state_of(entry)
  end
  return states
end

local function has_free_slot(host, lane)
  return redis.call('ZCOUNT', slots_key(host), now, '+inf') < HOST_SLOTS[lane]
end

local function hold(id, host)
  redis.call('SET', lease_key(id), '', 'EX', LEASE_SECONDS)
  if host == NO_HOST then return end
  redis.call('ZREMRANGEBYSCORE', slots_key(host), '-inf', now)
  redis.call('ZADD', slots_key(host), now + LEASE_SECONDS, id)
  redis.call('EXPIRE', slots_key(host), LEASE_SECONDS)
end

local function has_worker(version)
  for _, worker in ipairs(redis.call('ZRANGEBYSCORE', WORKERS, now, '+inf')) do
    if cjson.decode(worker).model == version then return true end
  end
  return false
end

-- A job waits out its host's short pause. In a long one it is taken, to fail at once.
local function may_start(host, version, lane)
  local pause = redis.call('TTL', pause_key(host))
  return (pause < 0 or pause > SHORT_PAUSE) and has_free_slot(host, lane)
    and (version == args.version or not has_worker(version))
end

local function first_to_start(lane)
  local blocked, start = {}, 0
  repeat
    local page = redis.call('ZRANGE', LANE .. lane, start, start + 63)
    for _, entry in ipairs(page) do
      local kind = string.match(entry, ' .*')
      if not blocked[kind] then
        local _, host, version = parts(entry)
        if may_start(host, version, lane) then return entry end
        blocked[kind] = true
      end
    end
    start = start + 64
  until #page == 0
end

-- Lease the first job that is still wanted, and whose host has room. Gives its entry and lane.
function steps.take()
  for _, lane in ipairs(args.lanes) do
    for entry in function() return first_to_start(lane) end do
      local id, host = parts(entry)
      local round = tonumber(redis.call('ZSCORE', LANE .. lane, entry))
      if round > (tonumber(redis.call('HGET', rounds_key(lane), '')) or 0) then
        redis.call('HSET', rounds_key(lane), '', round)
        redis.call('EXPIRE', rounds_key(lane), TICKET_SECONDS)
      end
      remove(lane, entry)
      if exists(JOB .. id) then
        hold(id, host)
        return {entry, lane}
      end
    end
  end
end

-- Move a job's slot to a host. Gives 0 once it is there, else the seconds of a pause, or -1 for a full host.
function steps.visit()
  local pause = redis.call('PTTL', pause_key(args.host))
  if pause > 0 then return math.ceil(pause / 1000) end
  if args.host ~= args.last_host then
    if not has_free_slot(args.host, args.lane) then return -1 end
    redis.call('ZREM', slots_key(args.last_host), args.id)
    hold(args.id, args.host)
  end
  return 0
end

function steps.pause() redis.call('SET', pause_key(args.host), '', 'EX', args.seconds) end

function steps.leave() redis.call('ZREM', slots_key(args.host), args.id) end

function steps.release()
  redis.call('DEL', lease_key(args.id), JOB .. args.id)
  steps.leave()
end

-- A worker is alive, and so are its jobs. None is made anew here, since it may have just ended.
function steps.beat()
  redis.call('ZREMRANGEBYSCORE', WORKERS, '-inf', now)
  for id, host in pairs(args.jobs) do
    redis.call('EXPIRE', lease_key(id), LEASE_SECONDS)
    redis.call('ZADD', slots_key(host), 'XX', now + LEASE_SECONDS, id)
    redis.call('EXPIRE', slots_key(host), LEASE_SECONDS)
  end
  redis.call('ZADD', WORKERS, args.is_taking and now + LEASE_SECONDS or 0, args.worker)
  redis.call('EXPIRE', WORKERS, LEASE_SECONDS)
end

function steps.workers() return redis.call('ZRANGEBYSCORE', WORKERS, now, '+inf') end

return steps[step]()

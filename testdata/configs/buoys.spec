label:String,seen:Date,*spot:Point:srid=4326
